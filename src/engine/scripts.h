/// The engine's side of a script host: its start, its module and its end.
#pragma once

#include "engine/engine_state.h"

/// Gives an engine, or its stand-in, a host that has loaded the scripts. With no class for one it
/// does nothing. `settings` are those of the real engine.
bool keel_scripts_load(KeelEngine *engine, const KeelStrings *settings, const KeelScriptLoad *load);

/// Loads a starting engine's scripts, and registers what they declare.
bool keel_scripts_start(KeelEngine *engine, bool is_rehearsal, KeelErrors *errors);

/// Whether the scripts' declarations can do without the module. If not, it fills `error`.
bool keel_scripts_check_unused(const Engine *state, const KeelRegistration *module,
                               KeelError *error);

/// Lets go of what a host has declared. Null does nothing.
void keel_scripts_release(KeelScriptModule *module);

/// Unregisters the scripts' module, once the heap is gone.
void keel_scripts_end(Engine *state);
