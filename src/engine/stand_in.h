/// An engine as validators and processors first meet one: with no world or subsystem.
#pragma once

#include "engine/engine_state.h"

typedef struct StandIn {
    KeelEngine *engine; ///< The root of a heap of its own.
    Engine state;
} StandIn;

/// It borrows the project, the modules and the threads of `original`, and must not move.
void keel_stand_in_start(StandIn *stand_in, const KeelEngine *original);

/// Gives it a script host of its own, if `original` has one, which loads the project's scripts.
bool keel_stand_in_load_scripts(StandIn *stand_in, const KeelEngine *original,
                                const KeelProject *project, KeelErrors *errors);

/// Frees its heap. Its `state` can still be read.
void keel_stand_in_end(StandIn *stand_in);
