/// Registers the modules that are linked into the program, at the registry's first use.
#include "reflect/registry.h"

#include <string.h>

/// Announced since the last use. Constructors add to it without the lock, which allocates.
static KeelLinkedModule *announced;

/// Those that could not be registered.
static KeelLinkedModule *waiting;

static KeelLinkedModule *registered;

void keel_type_register_linked(KeelLinkedModule *module) {
    module->next = __atomic_load_n(&announced, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&announced, &module->next, module, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
}

static void take_announced(void) {
    KeelLinkedModule *module = __atomic_exchange_n(&announced, NULL, __ATOMIC_ACQUIRE);
    while (module) {
        KeelLinkedModule *next = module->next;
        module->next = waiting;
        waiting = module;
        module = next;
    }
}

/// Tries each waiting module once, and tells whether any went in.
static bool register_round(KeelError *fault) {
    bool progressed = false;
    fault->code = KEEL_OK;
    for (KeelLinkedModule **link = &waiting; *link;) {
        KeelError error;
        if (keel_registration_acquire((*link)->entry(), &error)) {
            KeelLinkedModule *module = *link;
            *link = module->next;
            module->next = registered;
            registered = module;
            progressed = true;
            continue;
        }
        // A missing type may only follow from another module's fault, so that one is reported.
        if (fault->code == KEEL_OK ||
            (fault->code == KEEL_ERROR_NOT_FOUND && error.code != KEEL_ERROR_NOT_FOUND)) {
            *fault = error;
        }
        link = &(*link)->next;
    }
    return progressed;
}

/// The linker's order says nothing of dependencies, so this repeats for as long as it helps.
static bool register_waiting(KeelError *fault) {
    take_announced();
    while (register_round(fault)) {
    }
    return !waiting;
}

void keel_linked_modules_settle(void) {
    KeelError fault;
    if (KEEL_LIKELY(!__atomic_load_n(&announced, __ATOMIC_RELAXED)) || register_waiting(&fault)) {
        return;
    }
    keel_registry_leave();
    keel_error_log(&fault);
    keel_panic("a module that is linked into the program cannot be registered");
}

bool keel_type_register_pending(KeelError *error) {
    KeelError fault;
    keel_registry_lock();
    bool ok = register_waiting(&fault);
    keel_registry_leave();
    if (!ok && error) {
        *error = fault;
    }
    return ok;
}

const KeelModuleDesc *keel_type_find_linked(const char *name) {
    keel_registry_enter();
    const KeelLinkedModule *module = registered;
    while (module && strcmp(module->entry()->name, name) != 0) {
        module = module->next;
    }
    keel_registry_leave();
    return module ? module->entry() : NULL;
}
