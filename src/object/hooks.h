/// Tells which of `KeelObject`'s virtual functions a class has a version of.
#pragma once

#include "reflect/state.h"

#include <keel/object/object.h>

KEEL_INLINE bool keel_class_has_hook(const KeelType *type, const char *hook) {
    const KeelSlot *slot = keel_member_table_find(&type->state->slots_by_name, hook);
    return slot && slot->thunk;
}
