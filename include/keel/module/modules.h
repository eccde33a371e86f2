/// Loads a project's modules, and runs their start-up and shutdown hooks.
///
/// Each set belongs to one thread. Several sets may hold the same module: they share its code, its
/// types and its static variables, and each runs its hooks.
#pragma once

#include <keel/module/project.h>
#include <keel/object/delegate.h>
#include <keel/reflect/register.h>

KEEL_BEGIN_DECLARATIONS

/// The modules of one engine.
typedef struct KeelModules KeelModules;

/// Loads and registers the modules of `project`, or none at all; those of the phase `none` only if
/// another needs them. The caller owns the result, and `project` must outlast it.
///
/// A module that is part of the program is used as it is. Any other is opened from the folder
/// `libraries`, which by default is the program's. With a null project there are only the linked
/// ones. On failure it returns null and fills `error`, which may be null.
KEEL_API KeelModules *keel_modules_load(const KeelProject *project, const char *libraries,
                                        KeelError *error);

/// How many of the project's modules are loaded.
KEEL_API size_t keel_modules_count(const KeelModules *modules);

/// The loaded module at `index`, dependencies first. It lasts until it is unloaded.
KEEL_API const KeelRegistration *keel_modules_at(const KeelModules *modules, size_t index);

/// The project's module of that name if it is loaded, or null.
KEEL_API const KeelRegistration *keel_modules_find(const KeelModules *modules, const char *name);

/// Starts the modules of `phase` and of earlier ones that have not yet started, each after its
/// dependencies, whatever their phase. The program's other linked modules start before all.
///
/// Starting a module runs its `KEEL_STARTUP` functions, by name.
KEEL_API void keel_modules_start_phase(KeelModules *modules, KeelLoadingPhase phase);

/// Starts the phases that are left, then fires `keel_modules_completed`. A second call panics.
KEEL_API void keel_modules_start(KeelModules *modules);

/// Whether a loaded module has begun to start, and has not stopped since.
KEEL_API bool keel_modules_has_started(const KeelModules *modules, const KeelRegistration *module);

/// The set that is running a hook or firing its event on this thread, or null.
KEEL_API KeelModules *keel_modules_current(void);

/// The type of the event "all loading phases are complete".
typedef KEEL_MULTICAST(void) KeelModulesCompleted;

/// The event, which the set owns. It fires once; a listener that is added later is never called.
///
///     keel_multicast_add_function(keel_modules_completed(keel_modules_current()), open_doors);
KEEL_API KeelModulesCompleted *keel_modules_completed(KeelModules *modules);

/// Whether the event has begun to fire.
KEEL_API bool keel_modules_are_complete(const KeelModules *modules);

/// Loads and starts the project's module of that name, after those that it needs; all of them join
/// the end of the set. One that is already loaded is started if need be, and given again.
///
/// On failure it returns null, fills `error`, which may be null, and has loaded nothing.
KEEL_API const KeelRegistration *keel_modules_load_one(KeelModules *modules, const char *name,
                                                       KeelError *error);

/// Whether the module is loaded, no other loaded one needs it, and no hook is running. If not, it
/// fills `error`, which may be null.
KEEL_API bool keel_modules_can_unload_one(const KeelModules *modules, const char *name,
                                          KeelError *error);

/// Runs a module's shutdown hooks and keeps its types, so that its objects can still be freed. It
/// fails as `keel_modules_can_unload_one` does.
KEEL_API bool keel_modules_stop_one(KeelModules *modules, const char *name, KeelError *error);

/// Stops a module if need be, unregisters it and closes it. No value of its types may be left,
/// unless another set holds it too. It fails as `keel_modules_can_unload_one` does.
KEEL_API bool keel_modules_unload_one(KeelModules *modules, const char *name, KeelError *error);

/// Runs the `KEEL_SHUTDOWN` functions of the modules that have started, in the reverse order.
KEEL_API void keel_modules_stop(KeelModules *modules);

/// Stops the modules, unregisters and closes them, and frees the set. No value of their types may
/// be left, unless another set holds them too. Null does nothing.
KEEL_API void keel_modules_unload(KeelModules *modules);

/// Lets sets load a module from the program itself, in place of a library; a monolithic build does
/// this for each. It may run before `main`, and `module` must last for the life of the process.
KEEL_API void keel_modules_add_built_in(KeelLinkedModule *module);

/// Links the modules that a program depends on, dependencies first: they are registered with its
/// own, and every set starts them just before it. A program's generated code calls this once,
/// before `main`. `modules` must last for the life of the process.
KEEL_API void keel_modules_link_program(KeelLinkedModule *modules, size_t count);

KEEL_END_DECLARATIONS
