/// Builds each class's list of functions, and the slots through which they are called.
#include "reflect/registry.h"

/// Every change to the registry ends in a refresh, which counts it.
static uint64_t revision;

static int compare_names(const void *a, const void *b) {
    return strcmp((*(KeelFunctionEntry *const *)a)->function.name,
                  (*(KeelFunctionEntry *const *)b)->function.name);
}

static void fill_slots(KeelTypeEntry *entry) {
    KeelType *type = &entry->type;
    KeelTypeState *state = type->state;
    size_t inherited = type->parent ? type->parent->function_count : 0;
    size_t count = inherited + entry->methods.count;
    keel_store_free(&state->slot_store);
    state->slots = KEEL_STORE_NEW(&state->slot_store, KeelSlot, count);
    state->slots_by_name = keel_member_table(&state->slot_store, count);
    const KeelFunction **functions =
        KEEL_STORE_NEW(&state->slot_store, const KeelFunction *, count);

    // Sorted, so that the list does not depend on the order of loading.
    keel_array_sort(&entry->methods, compare_names);
    for (size_t i = 0; i < count; i++) {
        if (i < inherited) {
            state->slots[i] = type->parent->state->slots[i];
        } else {
            KeelFunctionState *method = entry->methods.items[i - inherited]->function.state;
            method->slot_index = i;
            state->slots[i] = method->own;
        }
        functions[i] = state->slots[i].function;
        keel_member_table_add(&state->slots_by_name, functions[i]->name, &state->slots[i]);
    }
    type->functions = functions;
    type->function_count = count;
}

static void apply_overrides(const KeelTypeEntry *entry) {
    for (size_t i = 0; i < entry->methods.count; i++) {
        const KeelFunction *method = &entry->methods.items[i]->function;
        if (method->overrides) {
            KeelSlot *slot = &entry->type.state->slots[method->overrides->state->slot_index];
            slot->thunk = method->state->own.thunk;
            slot->context = method->state->own.context;
        }
    }
}

static void rebuild_subtree(KeelTypeEntry *entry) {
    fill_slots(entry);
    apply_overrides(entry);
    entry->slots_are_stale = false;
    for (size_t i = 0; i < entry->children.count; i++) {
        rebuild_subtree(entry->children.items[i]);
    }
}

uint64_t keel_type_revision(void) {
    return __atomic_load_n(&revision, __ATOMIC_RELAXED);
}

void keel_slots_refresh(const KeelTypeEntries *classes) {
    __atomic_add_fetch(&revision, 1, __ATOMIC_RELAXED);
    for (size_t i = 0; i < classes->count; i++) {
        classes->items[i]->slots_are_stale = true;
    }
    for (size_t i = 0; i < classes->count; i++) {
        const KeelType *type = &classes->items[i]->type;
        for (uint32_t depth = 0; depth <= type->depth; depth++) {
            KeelTypeEntry *ancestor = keel_type_entry(type->lineage[depth]);
            if (ancestor->slots_are_stale) {
                rebuild_subtree(ancestor);
            }
        }
    }
}

bool keel_type_is_serial(const KeelType *type) {
    for (size_t i = 0; i < type->function_count; i++) {
        if (type->functions[i]->flags & KEEL_FUNCTION_SERIAL) {
            return true;
        }
    }
    return false;
}
