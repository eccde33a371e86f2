/// Paths into reflected values, such as `spawners[2].count`.
#pragma once

#include "serial/reader.h"

/// One step of a path: `.name` or `[index]`.
typedef struct KeelPathStep {
    char name[256]; ///< Empty for an index.
    size_t index;
} KeelPathStep;

/// Reads a step and moves `path` past it. False at the end of the path, or if it is malformed.
bool keel_path_take_step(const char **path, KeelPathStep *step);

/// Whether the slot is a `KeelAny` or an instanced object.
bool keel_slot_is_polymorphic(KeelValueSlot slot);

/// The number of elements of an array or a fixed array; 0 for anything else.
size_t keel_slot_element_count(KeelValueSlot slot);

/// The element of an array or a fixed array.
KeelValueSlot keel_slot_element_at(KeelValueSlot slot, size_t index);
