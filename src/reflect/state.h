/// The private parts of a type's and a function's definition. Each owns all its memory.
#pragma once

#include "reflect/member_table.h"

#include <keel/core/map_raw.h>
#include <keel/reflect/function.h>

/// The flags that a type takes over from its parts.
#define KEEL_TYPE_HOLDINGS                                                                         \
    (KEEL_TYPE_HOLDS_OBJECTS | KEEL_TYPE_HOLDS_ENTITIES | KEEL_TYPE_HOLDS_WEAK_OBJECTS |           \
     KEEL_TYPE_HOLDS_UNSAVED)

/// A part of a struct: a value of `type`, or plain bytes if that is null.
typedef struct KeelSpan {
    size_t offset, size;
    const KeelType *type;
} KeelSpan;

/// In order of offset, with neighbouring plain bytes joined.
typedef KEEL_ARRAY(KeelSpan) KeelSpans;

/// What a call of `function` runs for one class. `thunk` is null for a virtual with no version.
typedef struct KeelSlot {
    KeelThunk *thunk;
    void *context;
    const KeelFunction *function;
} KeelSlot;

/// A field that reflection leaves out, but that a migration carries over by its name.
typedef struct KeelIgnoredField {
    const char *name;
    size_t offset, size;
    KeelNotes notes;
} KeelIgnoredField;

typedef struct KeelTypeState {
    bool compares_as_bytes; ///< It has no padding, and equal values have equal bytes.
    bool hashes_as_bytes;   ///< All its bytes are saved, and are the same in every process.
    bool holds_instanced;   ///< It may hold an `instanced` property.

    KeelMemberTable members; ///< Properties, or an enum's values.
    KeelSpans owned, compared, hashed;
    KeelSpans ignored; ///< Also those of nested structs, but not an object's class.
    KEEL_ARRAY(KeelIgnoredField) ignored_fields; ///< Inherited ones first; no object's class.

    KeelSlot *slots; ///< One for each of `KeelType.functions`.
    KeelMemberTable slots_by_name;
    KeelStore slot_store; ///< Apart, because other modules add functions to a class.

    KeelStore store;
} KeelTypeState;

typedef struct KeelFunctionState {
    KeelSlot own;
    size_t slot_index; ///< The same in the receiver's class and in all derived from it.
    KeelStore store;
} KeelFunctionState;

/// An object's class, which is its first word.
KEEL_ALWAYS_INLINE const KeelType *keel_class_of(const void *object) {
    return *(const KeelType *const *)object;
}

/// The layout of a map or a set.
KEEL_INLINE KeelMapLayout keel_map_layout_of(const KeelType *type) {
    const KeelType *key = type->key, *value = type->element;
    return (KeelMapLayout){
        .key = {key->size, key->alignment},
        .value = {value ? value->size : 0, value ? value->alignment : 1},
        .string_keys = key->kind == KEEL_KIND_STRING,
    };
}
