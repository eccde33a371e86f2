#include "serial/reader.h"

#include <keel/core/memory.h>
#include <keel/core/text.h>

#include <string.h>

// Entities and weak objects exist only while a game runs, so content can only clear them.
static bool read_handle(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    memset(slot.data, 0, slot.type->size);
    return node->kind == KEEL_NODE_NULL ||
           keel_report_mismatch(&reader->report, node,
                                "null (only a running game can set this handle)");
}

bool keel_read_value(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    if (keel_report_is_full(&reader->report)) {
        return false;
    }
    switch (slot.type->kind) {
    case KEEL_KIND_BOOL:
        return keel_read_bool(reader, node, slot.data);
    case KEEL_KIND_INT8:
    case KEEL_KIND_INT16:
    case KEEL_KIND_INT32:
    case KEEL_KIND_INT64:
    case KEEL_KIND_UINT8:
    case KEEL_KIND_UINT16:
    case KEEL_KIND_UINT32:
    case KEEL_KIND_UINT64:
    case KEEL_KIND_FLOAT:
    case KEEL_KIND_DOUBLE:
        return keel_read_number(reader, node, slot);
    case KEEL_KIND_STRING:
        return keel_read_string(reader, node, slot.data);
    case KEEL_KIND_NAME:
        return keel_read_name(reader, node, slot.data);
    case KEEL_KIND_TEXT:
        return keel_read_text(reader, node, slot.data);
    case KEEL_KIND_GAMEPLAY_TAG:
        return keel_read_tag(reader, node, slot.data);
    case KEEL_KIND_ENTITY:
    case KEEL_KIND_WEAK_OBJECT:
        return read_handle(reader, node, slot);
    case KEEL_KIND_ANY:
        return keel_read_polymorphic(reader, node, slot);
    case KEEL_KIND_ENUM:
        return keel_read_enum(reader, node, slot);
    case KEEL_KIND_STRUCT:
    case KEEL_KIND_CLASS:
        return keel_read_struct(reader, node, slot.type, slot.data, NULL);
    case KEEL_KIND_OBJECT_POINTER:
        return keel_is_instanced(slot.property) ? keel_read_polymorphic(reader, node, slot)
                                                : keel_read_asset_pointer(reader, node, slot);
    case KEEL_KIND_TYPE_POINTER:
        return keel_read_type_pointer(reader, node, slot);
    case KEEL_KIND_FIXED_ARRAY:
        return keel_read_fixed_array(reader, node, slot);
    case KEEL_KIND_ARRAY:
        return keel_merges_by_type(slot) ? keel_read_merged(reader, node, slot, NULL)
                                         : keel_read_array(reader, node, slot);
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        return keel_read_map(reader, node, slot);
    case KEEL_KIND_UNDEFINED:
        break;
    }
    return keel_report(&reader->report, KEEL_ERROR_NOT_FOUND, keel_node_place(node),
                       "the type %s is not registered", slot.type->name);
}

bool keel_reader_spend(KeelReader *reader, const KeelNode *node, size_t count, size_t size) {
    if (reader->budget == 0) {
        reader->budget = keel_memory_budget();
    }
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > reader->budget - reader->allocated) {
        return keel_report(&reader->report, KEEL_ERROR_LIMIT, keel_node_place(node),
                           "this takes the content past the memory budget of %zu bytes",
                           reader->budget);
    }
    reader->allocated += bytes;
    return true;
}

void keel_reader_register_tags(KeelReader *reader) {
    for (size_t i = 0; i < reader->new_tags.count; i++) {
        keel_gameplay_tag_register(keel_name_chars(reader->new_tags.keys[i]), NULL, NULL);
    }
    keel_set_clear(&reader->new_tags);
}

void keel_reader_finish(KeelReader *reader, KeelErrors *errors) {
    keel_report_finish(&reader->report, errors);
    keel_map_free(&reader->types);
    keel_set_free(&reader->new_tags);
}

bool keel_node_read(const KeelNode *node, const KeelType *type, void *value,
                    const KeelReadDesc *desc, KeelErrors *errors) {
    KEEL_REQUIRE(type->size > 0, "keel_node_read: %s has no values", type->name);
    KeelReadDesc options = desc ? *desc : (KeelReadDesc){0};
    KeelReader reader = {.outer = options.outer};
    void *copy = keel_alloc_array(1, type->size, type->alignment);
    keel_value_copy(type, copy, value);

    bool has_fields = type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_CLASS;
    bool ok = has_fields ? keel_read_struct(&reader, node, type, copy, options.skipped_keys)
                         : keel_read_value(&reader, node, (KeelValueSlot){type, copy, NULL});
    keel_value_destroy(type, ok ? value : copy);
    if (ok) {
        memcpy(value, copy, type->size);
        keel_reader_register_tags(&reader);
    }
    keel_free(copy);
    keel_reader_finish(&reader, errors);
    return ok;
}
