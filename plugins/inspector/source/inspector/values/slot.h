/// A place in a reflected value, and the ways down from it.
///
/// In content a slot also has the node that writes it. What is written then decides the shape, so
/// that a draft with errors still shows as it was typed; `data` fills in the rest.
#pragma once

#include <keel/core/map_raw.h>
#include <keel/reflect/type.h>
#include <keel/serial/document.h>

typedef struct Slot {
    const KeelType *type;
    void *data;
    const void *defaults;         ///< What `data` would be, had nobody set it.
    const KeelProperty *property; ///< The innermost field around it, whose options apply; or null.
    void *owner;                  ///< The innermost object around it.
    const KeelNode *node;         ///< Null unless content writes it.
    const KeelNode *holder;       ///< The array or object that `node` lies in.
    /// For a struct that `meta.inline` names: the node and the type around it. That node may write
    /// its fields too.
    const KeelNode *host;
    const KeelType *host_type;
    bool is_member_key; ///< It is written as the key of `node`.
    bool is_pair;       ///< It is the pair at `position` of the map in `data`, if any.
    size_t position;
} Slot;

Slot slot_of_object(void *object);

/// A value that lies in no field.
Slot slot_of_value(const KeelType *type, void *data, void *owner);

/// The defaults of a type on the heap of `owner`. They must not be written.
Slot slot_of_defaults(const KeelType *type, void *owner);

/// Whether it names its own type: a `KeelAny` or an `instanced` pointer.
bool slot_is_polymorphic(Slot slot);

/// Whether it is a struct, an object or polymorphic.
bool slot_has_fields(Slot slot);

/// The struct or object that holds the fields; its type is null if there is none.
Slot slot_open(Slot slot);

/// The type that `node` names with `$type`, if a polymorphic slot can hold it; else null.
const KeelType *slot_named_type(Slot slot, const KeelNode *node);

/// A field of an opened slot.
Slot slot_field(Slot opened, const KeelProperty *property);

/// Whether the slot's `host` can write its field of that name.
bool slot_is_hosted(Slot slot, const char *name);

/// Whether content writes it, or one of its fields in its `host`.
bool slot_is_written(Slot slot);

/// Whether it is an array, a set, a map or a pair.
bool slot_has_elements(Slot slot);

/// Whether it is a list with `meta.merge = type`.
bool slot_merges(Slot slot);

/// Whether it is a map that content writes as an object.
bool slot_is_keyed(Slot slot);

size_t slot_count(Slot slot);

/// An element; of a map, a pair; of a pair, its key or its value.
Slot slot_element(Slot slot, size_t index);

/// A new element of a list with its defaults, which must not be written.
Slot slot_default_element(Slot list);

/// The node of something with fields or elements, if it is of the kind that suits; else null.
const KeelNode *slot_container_node(Slot slot);

KeelMapLayout slot_map_layout(Slot slot);

static inline KeelLayout layout_of(const KeelType *type) {
    return (KeelLayout){type->size, type->alignment};
}
