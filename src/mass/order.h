/// The dependency solver: `before` and `after` first, then names. A group runs as one block.
#pragma once

#include "mass/candidate.h"

typedef KEEL_ARRAY(size_t) Positions;

/// One that runs, in its place.
typedef struct Placed {
    Candidate *candidate;
    Positions after; ///< Of those in the order that `before` and `after` put ahead of it.
} Placed;

/// By phase, and then in running order.
typedef KEEL_ARRAY(Placed) Order;

/// Orders the candidates that run, leaving out composites. An unknown name or a cycle fails.
/// `order` must be freed either way.
bool keel_order_solve(const Candidates *candidates, Order *order, KeelError *error);

void keel_order_free(Order *order);
