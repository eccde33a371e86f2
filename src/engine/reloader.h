/// What an engine keeps in order to reload.
#pragma once

#include "engine/engine_state.h"

#include <keel/core/platform/watch.h>
#include <keel/engine/reload.h>

typedef struct Reloader {
    KeelString project, engine_plugins;

    KeelWatch *watch; ///< Null if it reloads only on request.
    /// When each last changed, by the clock; 0 if it has not since the last attempt.
    double code_changed, content_changed;
    KeelStrings script_folders; ///< Absolute.
    bool has_new_scripts;       ///< They have changed since the last reload that succeeded.
    bool awaits_linker;         ///< A library was unfinished, and none has been closed since.
} Reloader;

/// Gives a starting engine its reloader, if the descriptor asks for one. Its modules are loaded.
bool keel_reloader_start(Engine *state, const KeelEngineDesc *desc, KeelError *error);

/// Reloads what has changed, if the engine watches for that.
void keel_reloader_poll(KeelEngine *engine);

/// `keel_engine_reload` for an engine that is already marked as busy.
bool keel_reload_run(KeelEngine *engine, const KeelReloadDesc *desc, KeelErrors *errors);

/// Null does nothing.
void keel_reloader_free(Reloader *reloader);
