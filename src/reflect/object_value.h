/// The ways in which a `KeelValue` can give an object.
#pragma once

#include "reflect/state.h"

/// Reads an object, a pointer to one, or no value at all. False if `value` is none of these.
KEEL_INLINE bool keel_value_as_object(KeelValue value, const void **object) {
    *object = NULL;
    if (!value.type) {
        return !value.data;
    }
    if (value.type->kind == KEEL_KIND_CLASS) {
        *object = value.data;
    } else if (value.type->kind != KEEL_KIND_OBJECT_POINTER) {
        return false;
    } else if (value.data) {
        *object = *(const void *const *)value.data;
    }
    return true;
}

/// What to call a value in a message.
KEEL_INLINE const char *keel_value_type_name(KeelValue value) {
    const void *object;
    if (keel_value_as_object(value, &object)) {
        return object ? keel_class_of(object)->name : "null";
    }
    return value.type ? value.type->name : "a raw pointer";
}
