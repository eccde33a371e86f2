/// Takes a module's types and functions out of the registry.
#include "reflect/registry.h"

/// Whether the type, which may be null, is the module's or is spelt with one that is.
static bool mentions(const KeelType *type, const KeelRegistration *module) {
    if (!type) {
        return false;
    }
    const KeelSpelling *spelling = &keel_type_entry(type)->spelling;
    return type->registration == module || mentions(spelling->element, module) ||
           mentions(spelling->key, module);
}

static bool type_uses(const KeelType *type, const KeelRegistration *module) {
    bool uses = mentions(type->parent, module);
    for (size_t i = 0; !uses && i < type->property_count; i++) {
        uses = mentions(type->properties[i].type, module);
    }
    return uses;
}

static bool function_uses(const KeelFunction *function, const KeelRegistration *module) {
    bool uses = mentions(function->result, module) ||
                (function->overrides && function->overrides->registration == module);
    for (size_t i = 0; !uses && i < function->parameter_count; i++) {
        uses = mentions(function->parameters[i].type, module);
    }
    return uses;
}

/// The name of something in another module that needs this one, or null.
static const char *find_user(const KeelRegistration *module) {
    const KeelTypeEntries *types = keel_registry_types();
    for (size_t i = 0; i < types->count; i++) {
        const KeelType *type = &types->items[i]->type;
        if (type->registration != module && type_uses(type, module)) {
            return type->name;
        }
    }
    const KeelFunctionEntries *functions = keel_registry_functions();
    for (size_t i = 0; i < functions->count; i++) {
        const KeelFunction *function = &functions->items[i]->function;
        if (function->registration != module && function_uses(function, module)) {
            return function->full_name;
        }
    }
    return NULL;
}

static void withdraw_function(KeelFunctionEntry *entry, KeelTypeEntries *stale) {
    const KeelFunction *function = &entry->function;
    if (function->receiver) {
        KeelTypeEntry *receiver = keel_type_entry(function->receiver);
        size_t index = 0;
        while (receiver->methods.items[index] != entry) {
            index++;
        }
        keel_array_remove(&receiver->methods, index);
        if (receiver->type.registration != function->registration) {
            keel_array_add(stale, receiver);
        }
    }
    keel_function_undefine(&entry->function);
}

static void withdraw_type(KeelTypeEntry *entry) {
    if (entry->type.parent) {
        KeelTypeEntries *siblings = &keel_type_entry(entry->type.parent)->children;
        size_t index = 0;
        while (siblings->items[index] != entry) {
            index++;
        }
        keel_array_remove_swap(siblings, index);
    }
    keel_type_undefine(&entry->type);
}

void keel_registration_withdraw(const KeelRegistration *leaving) {
    const char *user = find_user(leaving);
    KEEL_REQUIRE(!user, "keel_type_unregister_module: '%s' still uses module '%s'", user,
                 leaving->name);

    const KeelRegistrationState *owned = leaving->state;
    KeelTypeEntries stale = {0};
    for (size_t i = 0; i < owned->functions.count; i++) {
        withdraw_function(owned->functions.items[i], &stale);
    }
    const KeelTypeEntries *spelled = keel_registry_spelled_types();
    for (size_t i = 0; i < spelled->count; i++) {
        if (mentions(&spelled->items[i]->type, leaving)) {
            keel_type_undefine(&spelled->items[i]->type);
        }
    }
    for (size_t i = 0; i < owned->types.count; i++) {
        if (owned->types.items[i]->type.registration == leaving) {
            withdraw_type(owned->types.items[i]);
        }
    }
    keel_slots_refresh(&stale);
    keel_array_free(&stale);
}
