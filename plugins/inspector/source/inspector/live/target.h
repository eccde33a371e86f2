/// A live value that a request names: an object or an entity.
#pragma once

#include "request.h"
#include "values/slot.h"

typedef struct Target {
    void *object;     ///< Null for an entity.
    KeelWorld *world; ///< An entity's.
    KeelEntity entity;
} Target;

bool target_find(Request *request, const char *name, Target *target);

/// The fragment or tag of that name.
const KeelType *target_find_fragment(Request *request, const char *name);

/// An entity's fragment, for reading.
Slot target_fragment(KeelWorld *world, KeelEntity entity, const KeelType *type);
