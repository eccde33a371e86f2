#include "module/program_modules.h"

#include <string.h>

/// Constructors add to it, perhaps on several threads, and may not allocate.
static KeelLinkedModule *built_in;

static const KeelLinkedModule *dependencies;
static size_t dependency_count;

void keel_modules_add_built_in(KeelLinkedModule *module) {
    module->next = __atomic_load_n(&built_in, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&built_in, &module->next, module, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
}

void keel_modules_link_program(KeelLinkedModule *modules, size_t count) {
    KEEL_REQUIRE(!dependencies, "keel_modules_link_program: a process is only one program");
    dependencies = modules;
    dependency_count = count;
    for (size_t index = 0; index < count; index++) {
        keel_type_register_linked(&modules[index]);
    }
}

const KeelModuleDesc *keel_program_find_module(const char *name) {
    const KeelModuleDesc *linked = keel_type_find_linked(name);
    if (linked) {
        return linked;
    }
    const KeelLinkedModule *module = __atomic_load_n(&built_in, __ATOMIC_ACQUIRE);
    while (module && strcmp(module->entry()->name, name) != 0) {
        module = module->next;
    }
    return module ? module->entry() : NULL;
}

size_t keel_program_dependency_count(void) {
    return dependency_count;
}

size_t keel_program_dependency_position(const char *name) {
    for (size_t index = 0; index < dependency_count; index++) {
        if (strcmp(dependencies[index].entry()->name, name) == 0) {
            return index;
        }
    }
    return KEEL_NOT_FOUND;
}
