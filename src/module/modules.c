#include <keel/module/modules.h>

#include <keel/core/memory.h>
#include <keel/core/platform/library.h>
#include <keel/core/platform/path.h>

#include <string.h>

typedef struct LoadedModule {
    const KeelRegistration *registration;
    KeelLibrary *library; ///< Null for one that is linked into the program.
} LoadedModule;

typedef KEEL_ARRAY(const KeelFunction *) Hooks;

struct KeelModules {
    KEEL_ARRAY(LoadedModule) loaded;
    bool started;
};

static const KeelModuleDesc *open_library(const char *name, const char *folder,
                                          KeelLibrary **library, KeelError *error) {
    KeelString entry_name = keel_string_format("keel_module_%s", name);
    // The slash keeps the system from searching its own folders.
    KeelString path = keel_string_format("%s/%s.so", folder[0] ? folder : ".", entry_name.chars);
    const KeelModuleDesc *desc = NULL;
    *library = keel_library_open(path.chars, error);
    if (*library) {
        KeelLibraryFunction *entry = keel_library_function(*library, entry_name.chars);
        if (entry) {
            desc = ((KeelModuleEntry *)entry)();
        } else {
            keel_fail_at(error, KEEL_ERROR_INVALID, (KeelPlace){.file = path.chars},
                         "this is not the module \"%s\", for it does not export %s; build it with "
                         "keel_add_module",
                         name, entry_name.chars);
        }
    }
    keel_string_free(&path);
    keel_string_free(&entry_name);
    return desc;
}

static bool load_module(KeelModules *modules, const char *name, const char *folder,
                        KeelError *error) {
    LoadedModule module = {0};
    const KeelModuleDesc *desc = keel_type_find_linked(name);
    if (!desc) {
        desc = open_library(name, folder, &module.library, error);
    }
    module.registration = desc ? keel_type_register_module(desc, error) : NULL;
    if (!module.registration) {
        keel_library_close(module.library);
        return false;
    }
    keel_array_add(&modules->loaded, module);
    return true;
}

KeelModules *keel_modules_load(const KeelProject *project, const char *libraries,
                               KeelError *error) {
    if (!keel_type_register_pending(error)) {
        return NULL;
    }
    KeelString program = keel_path_of_executable();
    KeelString program_folder = keel_path_parent(keel_string_chars(&program));
    const char *folder = libraries ? libraries : program_folder.chars;
    KeelModules *modules = KEEL_NEW(KeelModules);
    for (size_t index = 0; project && index < project->modules.count; index++) {
        if (!load_module(modules, project->modules.items[index].name, folder, error)) {
            keel_modules_unload(modules);
            modules = NULL;
            break;
        }
    }
    keel_string_free(&program_folder);
    keel_string_free(&program);
    return modules;
}

size_t keel_modules_count(const KeelModules *modules) {
    return modules->loaded.count;
}

const KeelRegistration *keel_modules_at(const KeelModules *modules, size_t index) {
    return keel_array_at(&modules->loaded, index).registration;
}

/// 0 for the program's other modules, then from 1 for the project's; `KEEL_NOT_FOUND` for a module
/// of another set.
static size_t start_rank(const KeelModules *modules, const KeelRegistration *registration) {
    for (size_t index = 0; index < modules->loaded.count; index++) {
        if (modules->loaded.items[index].registration == registration) {
            return index + 1;
        }
    }
    return registration->loadable ? KEEL_NOT_FOUND : 0;
}

/// The set's functions of that role, in the order of starting.
static Hooks list_hooks(const KeelModules *modules, KeelFunctionRole role) {
    Hooks hooks = {0};
    KeelFunctionList functions = keel_function_list_all();
    for (size_t rank = 0; rank <= modules->loaded.count; rank++) {
        for (size_t index = 0; index < functions.count; index++) {
            const KeelFunction *function = functions.items[index];
            if (function->role == role && start_rank(modules, function->registration) == rank) {
                keel_array_add(&hooks, function);
            }
        }
    }
    keel_free((void *)functions.items);
    return hooks;
}

static void run_hook(const KeelFunction *hook) {
    KeelError error;
    if (!keel_function_call(hook, KEEL_NO_VALUES, KEEL_NO_RESULT, &error)) {
        keel_panic("the module hook %s cannot be called: %s", hook->full_name, error.cause);
    }
}

void keel_modules_start(KeelModules *modules) {
    KEEL_REQUIRE(!modules->started, "keel_modules_start: these modules have already started");
    modules->started = true;
    Hooks hooks = list_hooks(modules, KEEL_ROLE_STARTUP);
    for (size_t index = 0; index < hooks.count; index++) {
        run_hook(hooks.items[index]);
    }
    keel_array_free(&hooks);
}

void keel_modules_stop(KeelModules *modules) {
    if (!modules->started) {
        return;
    }
    modules->started = false;
    Hooks hooks = list_hooks(modules, KEEL_ROLE_SHUTDOWN);
    while (hooks.count > 0) {
        run_hook(keel_array_pop(&hooks));
    }
    keel_array_free(&hooks);
}

void keel_modules_unload(KeelModules *modules) {
    if (!modules) {
        return;
    }
    keel_modules_stop(modules);
    while (modules->loaded.count > 0) {
        LoadedModule module = keel_array_pop(&modules->loaded);
        keel_type_unregister_module(module.registration);
        keel_library_close(module.library);
    }
    keel_array_free(&modules->loaded);
    keel_free(modules);
}
