// Starts and stops the modules of a set.
#include "module/modules_state.h"

#include <keel/core/memory.h>

#include <string.h>

static _Thread_local KeelModules *current;

/// Returns what `leave` needs, for a hook may make an engine of its own.
static KeelModules *enter(KeelModules *modules) {
    KeelModules *outer = current;
    current = modules;
    modules->calls_out++;
    return outer;
}

static void leave(KeelModules *outer) {
    current->calls_out--;
    current = outer;
}

KeelModules *keel_modules_current(void) {
    return current;
}

/// A null `module` stands for the linked modules that the project does not list.
static bool belongs_to(const KeelModules *modules, const KeelFunction *function,
                       const KeelRegistration *module) {
    const KeelRegistration *owner = function->registration;
    if (module) {
        return owner == module;
    }
    return !owner->loadable && !keel_project_find_module(modules->project, owner->name);
}

static void run_hooks(KeelModules *modules, const KeelRegistration *module, KeelFunctionRole role) {
    KeelModules *outer = enter(modules);
    KeelFunctionList all = keel_function_list_all();
    for (size_t step = 0; step < all.count; step++) {
        const KeelFunction *hook =
            all.items[role == KEEL_ROLE_STARTUP ? step : all.count - 1 - step];
        KeelError error;
        if (hook->role == role && belongs_to(modules, hook, module) &&
            !keel_function_call(hook, KEEL_NO_VALUES, KEEL_NO_RESULT, &error)) {
            keel_panic("the module hook %s cannot be called: %s", hook->full_name, error.cause);
        }
    }
    keel_free((void *)all.items);
    leave(outer);
}

static size_t start_position(const KeelModules *modules, const char *name) {
    for (size_t index = 0; index < modules->started.count; index++) {
        if (strcmp(modules->started.items[index], name) == 0) {
            return index;
        }
    }
    return KEEL_NOT_FOUND;
}

static void start_program(KeelModules *modules) {
    if (!modules->program_started) {
        modules->program_started = true;
        run_hooks(modules, NULL, KEEL_ROLE_STARTUP);
    }
}

void keel_modules_start_module(KeelModules *modules, const char *name) {
    start_program(modules);
    if (start_position(modules, name) != KEEL_NOT_FOUND) {
        return;
    }
    const KeelProjectModule *descriptor = keel_modules_loaded(modules, name)->descriptor;
    for (size_t index = 0; index < descriptor->depends.count; index++) {
        keel_modules_start_module(modules, descriptor->depends.items[index].name);
    }
    // A dependency's hook may have asked for it.
    if (start_position(modules, name) == KEEL_NOT_FOUND) {
        keel_array_add(&modules->started, descriptor->name);
        run_hooks(modules, keel_modules_find(modules, name), KEEL_ROLE_STARTUP);
    }
}

void keel_modules_start_phase(KeelModules *modules, KeelLoadingPhase phase) {
    KEEL_REQUIRE(phase < KEEL_LOADING_NONE,
                 "keel_modules_start_phase: modules of the phase \"none\" load only by name");
    start_program(modules);
    for (KeelLoadingPhase due = KEEL_LOADING_EARLIEST; due <= phase; due++) {
        for (size_t index = 0; index < modules->loaded.count; index++) {
            const KeelProjectModule *descriptor = modules->loaded.items[index].descriptor;
            if (descriptor->phase == due) {
                keel_modules_start_module(modules, descriptor->name);
            }
        }
    }
}

void keel_modules_start(KeelModules *modules) {
    KEEL_REQUIRE(!modules->complete, "keel_modules_start: these modules have already started");
    keel_modules_start_phase(modules, KEEL_LOADING_POST_ENGINE_INIT);
    modules->complete = true;
    KeelModules *outer = enter(modules);
    keel_broadcast_value(&modules->completed, KEEL_NO_VALUE);
    leave(outer);
    keel_multicast_clear(&modules->completed);
}

bool keel_modules_has_started(const KeelModules *modules, const KeelRegistration *module) {
    return start_position(modules, module->name) != KEEL_NOT_FOUND;
}

KeelModulesCompleted *keel_modules_completed(KeelModules *modules) {
    return &modules->completed;
}

bool keel_modules_are_complete(const KeelModules *modules) {
    return modules->complete;
}

void keel_modules_stop_module(KeelModules *modules, const char *name) {
    size_t position = start_position(modules, name);
    if (position != KEEL_NOT_FOUND) {
        keel_array_remove(&modules->started, position);
        run_hooks(modules, keel_modules_find(modules, name), KEEL_ROLE_SHUTDOWN);
    }
}

void keel_modules_stop(KeelModules *modules) {
    while (modules->started.count > 0) {
        keel_modules_stop_module(modules, keel_array_last(&modules->started));
    }
    if (modules->program_started) {
        modules->program_started = false;
        run_hooks(modules, NULL, KEEL_ROLE_SHUTDOWN);
    }
    modules->complete = false;
}
