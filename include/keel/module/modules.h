/// Loads a project's modules, and runs their start-up and shutdown hooks.
///
/// Each set belongs to one thread. Several sets may hold the same module: they share its code, its
/// types and its static variables, and each runs its hooks.
#pragma once

#include <keel/module/project.h>
#include <keel/reflect/register.h>

KEEL_BEGIN_DECLARATIONS

/// The modules of one engine.
typedef struct KeelModules KeelModules;

/// Loads and registers the modules of `project`, or none at all. The caller owns the result.
///
/// A module that is linked into the program is used as it is. Any other is opened from the folder
/// `libraries`, which by default is the program's. With a null project there are only the linked
/// ones. On failure it returns null and fills `error`, which may be null.
KEEL_API KeelModules *keel_modules_load(const KeelProject *project, const char *libraries,
                                        KeelError *error);

/// How many modules the project has; 0 without one.
KEEL_API size_t keel_modules_count(const KeelModules *modules);

/// The project's module at `index`, in the project's order. It lasts until they are unloaded.
KEEL_API const KeelRegistration *keel_modules_at(const KeelModules *modules, size_t index);

/// Runs the `KEEL_STARTUP` functions: those of the program's other linked modules, then the
/// project's, dependencies first. Within a module they run by name. Starting twice panics.
KEEL_API void keel_modules_start(KeelModules *modules);

/// Runs the `KEEL_SHUTDOWN` functions in the reverse order. It does nothing unless they started.
KEEL_API void keel_modules_stop(KeelModules *modules);

/// Stops the modules, unregisters and closes them, and frees the set. No value of their types may
/// be left, unless another set holds them too. Null does nothing.
KEEL_API void keel_modules_unload(KeelModules *modules);

KEEL_END_DECLARATIONS
