/// Finds what would be lost if a module were unloaded.
#pragma once

#include "engine/engine_state.h"

#include <keel/core/set.h>

/// A module that is to leave an engine.
typedef struct ModuleUse {
    KeelEngine *engine;
    const KeelRegistration *module;
    /// Its subsystems, processors and default objects. They, and all inside them, end with it.
    KEEL_SET(const void *) ending;
} ModuleUse;

/// Collects garbage and applies waiting commands, so that what is left is what the game has.
ModuleUse keel_module_use_survey(KeelEngine *engine, const KeelRegistration *module);

/// Whether nothing else is of one of the module's types, or holds one. If not, it fills `error`.
bool keel_module_use_check(const ModuleUse *use, KeelError *error);

/// The same for what the module's subsystems have left behind, once they have ended.
bool keel_module_use_check_remains(const ModuleUse *use, KeelError *error);

void keel_module_use_free(ModuleUse *use);
