#include "serial/value_path.h"

#include <keel/core/number.h>

#include <string.h>

bool keel_path_take_step(const char **path, KeelPathStep *step) {
    bool is_index = **path == '[';
    const char *text = *path + (is_index || **path == '.');
    size_t length = strcspn(text, ".[]");
    *step = (KeelPathStep){0};
    if (length == 0 || length >= sizeof step->name || (text[length] == ']') != is_index) {
        return false;
    }
    uint64_t index = 0;
    if (!is_index) {
        memcpy(step->name, text, length);
    } else if (!keel_parse_uint64(text, length, &index)) {
        return false;
    }
    step->index = (size_t)index;
    *path = text + length + is_index;
    return true;
}

bool keel_slot_is_polymorphic(KeelValueSlot slot) {
    return slot.type->kind == KEEL_KIND_ANY ||
           (slot.type->kind == KEEL_KIND_OBJECT_POINTER && keel_is_instanced(slot.property));
}

size_t keel_slot_element_count(KeelValueSlot slot) {
    if (slot.type->kind == KEEL_KIND_ARRAY) {
        return ((const KeelArray *)slot.data)->count;
    }
    return slot.type->kind == KEEL_KIND_FIXED_ARRAY ? slot.type->length : 0;
}

KeelValueSlot keel_slot_element_at(KeelValueSlot slot, size_t index) {
    bool is_fixed = slot.type->kind == KEEL_KIND_FIXED_ARRAY;
    return keel_slot_of_element(slot, is_fixed ? slot.data : ((KeelArray *)slot.data)->items,
                                index);
}
