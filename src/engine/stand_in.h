/// An engine as validators and processors first meet one: with no world or subsystem.
#pragma once

#include "engine/engine_state.h"

typedef struct StandIn {
    KeelEngine *engine; ///< The root of a heap of its own.
    Engine state;
} StandIn;

/// It borrows the project, the modules and the threads of `original`, and must not move.
void keel_stand_in_start(StandIn *stand_in, const KeelEngine *original);

/// Frees its heap. Its `state` can still be read.
void keel_stand_in_end(StandIn *stand_in);
