// A container that is read replaces the one that was there.
#include "serial/reader.h"

#include "serial/spelling.h"

#include <keel/core/memory.h>
#include <keel/core/number.h>
#include <keel/serial/json.h>

bool keel_read_fixed_array(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    if (node->kind != KEEL_NODE_ARRAY) {
        return keel_report_mismatch(&reader->report, node, "an array");
    }
    if (node->count != slot.type->length) {
        return keel_report(&reader->report, KEEL_ERROR_TYPE, keel_node_place(node),
                           "a %s takes exactly %zu values, not %u", slot.type->name,
                           slot.type->length, node->count);
    }
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        ok &= keel_read_value(reader, &node->items[i], keel_slot_of_element(slot, slot.data, i));
    }
    return ok;
}

bool keel_read_array(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    const KeelType *element = slot.type->element;
    if (node->kind != KEEL_NODE_ARRAY) {
        return keel_report_mismatch(&reader->report, node, "an array");
    }
    if (!keel_reader_spend(reader, node, node->count, element->size)) {
        return false;
    }
    KeelArray *array = slot.data;
    if (array->items) {
        keel_value_destroy(slot.type, array);
    }
    keel_array_reserve_raw(array, node->count, keel_layout_of(element));
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        KeelValueSlot added = keel_slot_of_element(slot, array->items, array->count++);
        keel_value_init(element, added.data);
        ok &= keel_read_value(reader, &node->items[i], added);
    }
    return ok;
}

typedef struct MapReader {
    KeelReader *reader;
    KeelValueSlot slot;
    KeelMapLayout layout;
    void *key;                    // Room for one.
    KEEL_ARRAY(KeelPlace) places; // Of each key in the map.
} MapReader;

static void report_repeated_key(MapReader *map, size_t position, const KeelNode *node) {
    KeelString key = {0};
    if (node->kind == KEEL_NODE_STRING) {
        keel_string_append(&key, node->text);
    } else {
        keel_json_append_value(&key, (KeelValue){map->slot.type->key, map->key});
    }
    keel_report_repeat(&map->reader->report, map->layout.value.size ? "key" : "element",
                       keel_string_chars(&key), map->places.items[position], keel_node_place(node));
    keel_string_free(&key);
}

// The position of the new key, or `KEEL_NOT_FOUND` after an error.
static size_t add_key(MapReader *map, const KeelNode *node) {
    bool is_set = map->slot.type->kind == KEEL_KIND_SET;
    KeelValueSlot key = {map->slot.type->key, map->key, is_set ? map->slot.property : NULL};
    size_t position = KEEL_NOT_FOUND;
    keel_value_init(key.type, key.data);
    if (keel_read_value(map->reader, node, key)) {
        position = keel_map_add_raw(map->slot.data, key.data, map->layout);
        if (position < map->places.count) {
            report_repeated_key(map, position, node);
            position = KEEL_NOT_FOUND;
        } else {
            keel_array_add(&map->places, keel_node_place(node));
        }
    }
    keel_value_destroy(key.type, key.data);
    return position;
}

static bool add_pair(MapReader *map, const KeelNode *key, const KeelNode *value) {
    size_t position = add_key(map, key);
    if (position == KEEL_NOT_FOUND) {
        return false;
    }
    KeelValueSlot added =
        keel_slot_of_element(map->slot, ((KeelMap *)map->slot.data)->values, position);
    keel_value_init(added.type, added.data);
    return keel_read_value(map->reader, value, added);
}

// A member's key, as the value that it would be without its quotes.
static KeelNode key_as_node(const KeelNode *member, const KeelType *type) {
    KeelNode key = {.kind = KEEL_NODE_STRING,
                    .text = member->key,
                    .count = (uint32_t)keel_string_borrow(member->key).length,
                    .file = member->file,
                    .line = member->key_line,
                    .column = member->key_column};
    double number;
    if (keel_type_is_number(type) && keel_parse_double(key.text, key.count, &number)) {
        key.kind = KEEL_NODE_NUMBER;
    } else if (type->kind == KEEL_KIND_GAMEPLAY_TAG || !keel_is_spelt_as_string(type)) {
        key.kind = key.count == 0 ? KEEL_NODE_NULL : KEEL_NODE_STRING;
    }
    return key;
}

static bool add_item(MapReader *map, const KeelNode *item) {
    if (map->slot.type->kind == KEEL_KIND_SET) {
        return add_key(map, item) != KEEL_NOT_FOUND;
    }
    if (item->key) {
        KeelNode key = key_as_node(item, map->slot.type->key);
        return add_pair(map, &key, item);
    }
    if (item->kind != KEEL_NODE_ARRAY || item->count != 2) {
        return keel_report(&map->reader->report, KEEL_ERROR_TYPE, keel_node_place(item),
                           "each entry of a %s must be a pair, [key, value]", map->slot.type->name);
    }
    return add_pair(map, &item->items[0], &item->items[1]);
}

bool keel_read_map(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    const KeelType *key = slot.type->key;
    bool is_set = slot.type->kind == KEEL_KIND_SET;
    KeelNodeKind kind = !is_set && keel_is_spelt_as_key(key) ? KEEL_NODE_OBJECT : KEEL_NODE_ARRAY;
    if (node->kind != kind) {
        return keel_report_mismatch(&reader->report, node, keel_node_kind_name(kind));
    }
    KeelMapLayout layout = {keel_layout_of(key),
                            is_set ? (KeelLayout){0, 1} : keel_layout_of(slot.type->element),
                            key->kind == KEEL_KIND_STRING};
    if (!keel_reader_spend(reader, node, node->count, layout.key.size + layout.value.size)) {
        return false;
    }
    keel_value_destroy(slot.type, slot.data);
    keel_map_reserve_raw(slot.data, node->count, layout);

    MapReader map = {reader, slot, layout, keel_alloc_array(1, key->size, key->alignment), {0}};
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        ok &= add_item(&map, &node->items[i]);
    }
    keel_free(map.key);
    keel_array_free(&map.places);
    return ok;
}
