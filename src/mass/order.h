/// The dependency solver: `before` and `after` first, then names. A group runs as one block.
#pragma once

#include "mass/candidate.h"

/// A part of the order that one `before` or `after` puts ahead of a processor.
typedef struct Precedent {
    size_t begin, end;
    KeelString name;   ///< The processor or group that the option names, or that has the `before`.
    KeelString reason; ///< Such as "pursue is ordered after move".
} Precedent;

typedef KEEL_ARRAY(Precedent) Precedents;

void keel_precedents_free(Precedents *precedents);

/// One that runs, in its place.
typedef struct Placed {
    Candidate *candidate;
    Precedents after;
} Placed;

/// By phase, and then in running order.
typedef KEEL_ARRAY(Placed) Order;

/// Orders the candidates that run, leaving out composites. An unknown name or a cycle fails.
/// `order` must be freed either way.
bool keel_order_solve(const Candidates *candidates, Order *order, KeelError *error);

void keel_order_free(Order *order);
