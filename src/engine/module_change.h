/// Lets subsystems and processors come and go with their modules.
#pragma once

#include "engine/engine_state.h"

/// Starts the modules of the phases up to `phase`, and the subsystems that they bring.
void keel_module_change_start_phase(KeelEngine *engine, KeelLoadingPhase phase);

/// Starts the last phase, and then fires the event that loading is complete.
void keel_module_change_complete(KeelEngine *engine);

/// `keel_engine_load_module`, at a safe point. `error` must not be null.
bool keel_module_change_load(KeelEngine *engine, const char *name, KeelError *error);

/// `keel_engine_unload_module`, likewise.
bool keel_module_change_unload(KeelEngine *engine, const char *name, KeelError *error);
