/// Replaces a running game's code and content, and keeps its state.
#pragma once

#include <keel/engine/engine.h>

KEEL_BEGIN_DECLARATIONS

/// What to reload. It is borrowed for the call.
typedef struct KeelReloadDesc {
    /// Modules by name. Those that depend on them are reloaded too.
    const char *const *modules;
    size_t module_count;
    bool rebuilt; ///< Adds every module whose library has changed since it was loaded.
    bool content; ///< Reads the content and the project's defaults again, as any new code does.
    bool scripts; ///< Runs the scripts again, as any new code does.
} KeelReloadDesc;

/// Reloads all of it or nothing, and logs `reloaded <module> in N ms` for each module.
///
/// Call it between ticks, on an engine whose descriptor has `reload`. It collects garbage, and may
/// move objects and fragments. On failure the old code and data go on; it returns false and adds
/// the causes to `errors`, which may be null.
KEEL_API bool keel_engine_reload(KeelEngine *engine, const KeelReloadDesc *desc,
                                 KeelErrors *errors);

KEEL_END_DECLARATIONS
