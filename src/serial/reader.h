/// What the parts of the reader share.
///
/// Each `keel_read_…` function reads a node onto a live value. On a fault it reports it, goes on
/// as far as it can and returns false; the value is then still live, but must be thrown away.
#pragma once

#include "serial/report.h"

#include <keel/core/gameplay_tag.h>
#include <keel/core/map.h>
#include <keel/core/set.h>
#include <keel/core/text.h>
#include <keel/reflect/any.h>

/// The state of one load. Set `outer` and `batch`, which may be null, and zero the rest.
typedef struct KeelReader {
    KeelReport report;
    void *outer; ///< Where instanced objects are made.
    struct KeelAssetBatch
        *batch; ///< The assets that are being loaded, and are not on the heap yet.
    KEEL_MAP(KeelString, const KeelType *) types; ///< By the spellings that were met.
    KEEL_SET(KeelName) new_tags;                  ///< Used, but not registered.
    size_t allocated, budget;
} KeelReader;

/// Where a value goes.
typedef struct KeelValueSlot {
    const KeelType *type;
    void *data;
    const KeelProperty *property; ///< The innermost field around it, whose options apply; or null.
} KeelValueSlot;

/// The slot of a field.
KEEL_INLINE KeelValueSlot keel_slot_of_field(const KeelProperty *property, void *instance) {
    return (KeelValueSlot){property->type, (char *)instance + property->offset, property};
}

/// The slot of the element at `index` of `items`, which belong to `container`.
KEEL_INLINE KeelValueSlot keel_slot_of_element(KeelValueSlot container, void *items, size_t index) {
    const KeelType *element = container.type->element;
    return (KeelValueSlot){element, (char *)items + index * element->size, container.property};
}

/// The size and alignment of a type.
KEEL_INLINE KeelLayout keel_layout_of(const KeelType *type) {
    return (KeelLayout){type->size, type->alignment};
}

/// Whether the objects that a property points to are written inline. Null is no property.
KEEL_INLINE bool keel_is_instanced(const KeelProperty *property) {
    return property && (property->flags & KEEL_PROPERTY_INSTANCED);
}

// reader.c

/// Reads a value of any type.
bool keel_read_value(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);
/// Counts what is about to be allocated for `node` against the memory budget.
bool keel_reader_spend(KeelReader *reader, const KeelNode *node, size_t count, size_t size);
/// Registers the gameplay tags that were read.
void keel_reader_register_tags(KeelReader *reader);
/// Moves the errors to `errors`, which may be null, and frees the reader.
void keel_reader_finish(KeelReader *reader, KeelErrors *errors);

// read_number.c

bool keel_read_number(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);

// read_word.c

bool keel_read_bool(KeelReader *reader, const KeelNode *node, bool *value);
bool keel_read_string(KeelReader *reader, const KeelNode *node, KeelString *string);
bool keel_read_text(KeelReader *reader, const KeelNode *node, KeelText *text);
bool keel_read_name(KeelReader *reader, const KeelNode *node, KeelName *name);
bool keel_read_tag(KeelReader *reader, const KeelNode *node, KeelGameplayTag *tag);
bool keel_read_enum(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);

// read_container.c

bool keel_read_fixed_array(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);
bool keel_read_array(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);
/// Reads a map or a set.
bool keel_read_map(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);

// read_struct.c

/// Reads an object's members into the fields of a struct or class. `$type` is the caller's
/// business, as are `skipped_keys`, which end with null and may be null.
bool keel_read_fields(KeelReader *reader, const KeelNode *node, const KeelType *type,
                      void *instance, const char *const *skipped_keys);
/// Like `keel_read_fields`, but checks that `node` is an object whose `$type`, if any, is `type`.
bool keel_read_struct(KeelReader *reader, const KeelNode *node, const KeelType *type,
                      void *instance, const char *const *skipped_keys);

// read_polymorphic.c

/// Reads a `KeelAny` or an instanced object. One that keeps its type keeps its other fields.
bool keel_read_polymorphic(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);
/// The type and fields that a `KeelAny` or object pointer holds; a null type if it is empty.
KeelValueSlot keel_polymorphic_content(KeelValueSlot slot);
/// Whether the slot is a list with `meta.merge = type`.
bool keel_merges_by_type(KeelValueSlot slot);
/// Whether the field is such a list, and also has `meta.base`.
bool keel_has_base(const KeelProperty *property);
/// Reads onto such a list. `owner` is the struct that has it as a field with a base; or null.
bool keel_read_merged(KeelReader *reader, const KeelNode *node, KeelValueSlot slot,
                      const KeelValueSlot *owner);
/// Replaces the instanced objects in a copied value with clones, so that it shares none.
void keel_clone_instanced(void *outer, KeelValueSlot slot);

// read_reference.c

bool keel_read_type_pointer(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);
bool keel_read_asset_pointer(KeelReader *reader, const KeelNode *node, KeelValueSlot slot);
/// The asset of class `type` whose id the node holds. If there is none, it says so and gives null.
void *keel_read_asset_id(KeelReader *reader, const KeelNode *node, const KeelType *type);

// read_setting.c

/// Reads `text`, as typed on a command line, into what `path` leads to from `slot`.
bool keel_read_setting(KeelReader *reader, KeelValueSlot slot, const char *path, const char *text);
