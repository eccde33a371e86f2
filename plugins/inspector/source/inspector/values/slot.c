#include "values/slot.h"

#include <keel/object/heap.h>
#include <keel/serial/content.h>

#include <string.h>

static const void *defaults_of(const KeelType *type, const void *owner) {
    return type->kind == KEEL_KIND_CLASS ? keel_class_default_type(owner, type) : type->defaults;
}

Slot slot_of_value(const KeelType *type, void *data, void *owner) {
    return (Slot){.type = type, .data = data, .defaults = defaults_of(type, owner), .owner = owner};
}

Slot slot_of_object(void *object) {
    Slot slot = slot_of_value(keel_object_type(object), object, object);
    if (slot.defaults == object) {
        slot.defaults = slot.type->defaults;
    }
    return slot;
}

Slot slot_of_defaults(const KeelType *type, void *owner) {
    return slot_of_value(type, (void *)defaults_of(type, owner), owner);
}

bool slot_is_polymorphic(Slot slot) {
    return slot.type->kind == KEEL_KIND_ANY ||
           (slot.type->kind == KEEL_KIND_OBJECT_POINTER && slot.property &&
            (slot.property->flags & KEEL_PROPERTY_INSTANCED));
}

bool slot_has_fields(Slot slot) {
    return slot.type->kind == KEEL_KIND_STRUCT || slot.type->kind == KEEL_KIND_CLASS ||
           slot_is_polymorphic(slot);
}

static KeelValue held_by(const KeelType *polymorphic, const void *data) {
    if (polymorphic->kind == KEEL_KIND_ANY) {
        const KeelAny *any = data;
        return (KeelValue){any->type, any->data};
    }
    return keel_object_value(*(void *const *)data);
}

const KeelType *slot_named_type(Slot slot, const KeelNode *node) {
    const char *name = keel_node_string(keel_node_member(node, "$type"));
    const KeelType *type = name ? keel_content_find_type(name) : NULL;
    if (!type || (type->flags & KEEL_TYPE_ABSTRACT)) {
        return NULL;
    }
    bool fits = slot.type->kind == KEEL_KIND_ANY ? type->kind == KEEL_KIND_STRUCT
                                                 : keel_type_is_a(type, slot.type->element);
    return fits ? type : NULL;
}

Slot slot_open(Slot slot) {
    if (!slot_is_polymorphic(slot)) {
        return slot;
    }
    KeelValue held = held_by(slot.type, slot.data), usual = held_by(slot.type, slot.defaults);
    const KeelType *type =
        keel_node_member(slot.node, "$type") ? slot_named_type(slot, slot.node) : held.type;
    if (!type) {
        return (Slot){.node = slot.node};
    }
    Slot opened = slot_of_defaults(type, slot.owner);
    opened.node = slot.node;
    if (type == usual.type) {
        opened.defaults = usual.data;
    }
    if (type == held.type) {
        opened.data = (void *)held.data;
        opened.owner = type->kind == KEEL_KIND_CLASS ? opened.data : slot.owner;
    }
    return opened;
}

bool slot_is_hosted(Slot slot, const char *name) {
    return slot.host && name && !keel_content_find_field(slot.host_type, name);
}

static const KeelNode *find_member(const KeelNode *object, const KeelType *type,
                                   const KeelProperty *property) {
    for (uint32_t i = 0; object && i < object->count; i++) {
        if (keel_content_find_field(type, object->items[i].key) == property) {
            return &object->items[i];
        }
    }
    return NULL;
}

Slot slot_field(Slot opened, const KeelProperty *property) {
    Slot field = {.type = property->type,
                  .data = (char *)opened.data + property->offset,
                  .defaults = (const char *)opened.defaults + property->offset,
                  .property = property,
                  .owner = opened.owner,
                  .holder = slot_container_node(opened)};
    if (field.holder && property == keel_content_find_inline(opened.type)) {
        field.host = field.holder;
        field.host_type = opened.type;
    }
    field.node = find_member(field.holder, opened.type, property);
    if (!field.node && slot_is_hosted(opened, property->name)) {
        field.holder = opened.host;
        field.node = find_member(field.holder, opened.type, property);
    }
    return field;
}

bool slot_is_written(Slot slot) {
    bool is_written = slot.node;
    for (size_t i = 0; slot.host && !is_written && i < slot.type->property_count; i++) {
        is_written = slot_field(slot, &slot.type->properties[i]).node;
    }
    return is_written;
}

bool slot_has_elements(Slot slot) {
    return slot.type->kind >= KEEL_KIND_FIXED_ARRAY;
}

bool slot_merges(Slot slot) {
    if (slot.type->kind != KEEL_KIND_ARRAY || !slot.property || slot.property->type != slot.type) {
        return false;
    }
    const char *merge = keel_notes_meta(&slot.property->notes, "merge");
    return merge && strcmp(merge, "type") == 0 && slot_is_polymorphic(slot_default_element(slot));
}

bool slot_is_keyed(Slot slot) {
    return slot.type->kind == KEEL_KIND_MAP && keel_content_spells_as_key(slot.type->key);
}

const KeelNode *slot_container_node(Slot slot) {
    if (!slot.node || slot.is_pair) {
        return slot.node;
    }
    bool is_object = slot_has_fields(slot) || slot_is_keyed(slot);
    bool suits =
        slot.node->kind == (is_object ? KEEL_NODE_OBJECT : KEEL_NODE_ARRAY) &&
        (slot.type->kind != KEEL_KIND_FIXED_ARRAY || slot.node->count == slot.type->length);
    return suits ? slot.node : NULL;
}

static size_t stored_count(Slot slot) {
    if (slot.type->kind == KEEL_KIND_FIXED_ARRAY) {
        return slot.type->length;
    }
    return slot.type->kind == KEEL_KIND_ARRAY ? ((const KeelArray *)slot.data)->count
                                              : ((const KeelMap *)slot.data)->count;
}

size_t slot_count(Slot slot) {
    if (slot.is_pair) {
        return 2;
    }
    const KeelNode *node = slot_container_node(slot);
    return node && !slot_merges(slot) ? node->count : stored_count(slot);
}

Slot slot_default_element(Slot list) {
    const KeelType *type = list.type->kind == KEEL_KIND_SET ? list.type->key : list.type->element;
    Slot element = slot_of_defaults(type, list.owner);
    element.property = list.property;
    return element;
}

static Slot half_of_pair(Slot pair, bool is_key) {
    Slot half = is_key ? slot_of_defaults(pair.type->key, pair.owner) : slot_default_element(pair);
    const KeelMap *map = pair.data;
    if (map) {
        half.data = (char *)(is_key ? map->keys : map->values) + pair.position * half.type->size;
    }
    if (pair.node && slot_is_keyed(pair)) {
        half.node = pair.node;
        half.is_member_key = is_key;
    } else if (pair.node && pair.node->kind == KEEL_NODE_ARRAY && pair.node->count == 2) {
        half.node = &pair.node->items[!is_key];
    }
    return half;
}

static const KeelNode *merged_node(const KeelNode *list, Slot element) {
    const KeelType *type = held_by(element.type, element.data).type;
    for (uint32_t i = 0; type && i < list->count; i++) {
        bool names_type = keel_node_member(&list->items[i], "$type");
        if ((names_type ? slot_named_type(element, &list->items[i]) : element.type->element) ==
            type) {
            return &list->items[i];
        }
    }
    return NULL;
}

Slot slot_element(Slot slot, size_t index) {
    if (slot.is_pair) {
        return half_of_pair(slot, index == 0);
    }
    const KeelNode *node = slot_container_node(slot);
    // The reader leaves out a faulty key, and the positions then no longer match.
    bool is_stored = slot_count(slot) == stored_count(slot);
    Slot element = slot_default_element(slot);
    size_t offset = index * element.type->size;
    if (slot.type->kind == KEEL_KIND_MAP) {
        element = slot;
        element.data = is_stored ? slot.data : NULL;
        element.is_pair = true;
        element.position = index;
    } else if (slot.type->kind == KEEL_KIND_FIXED_ARRAY) {
        element.data = (char *)slot.data + offset;
        element.defaults = (const char *)slot.defaults + offset;
    } else if (is_stored) {
        bool is_set = slot.type->kind == KEEL_KIND_SET;
        void *items = is_set ? ((KeelMap *)slot.data)->keys : ((KeelArray *)slot.data)->items;
        element.data = (char *)items + offset;
    }
    element.holder = node;
    element.node = !node               ? NULL
                   : slot_merges(slot) ? merged_node(node, element)
                                       : &node->items[index];
    return element;
}

KeelMapLayout slot_map_layout(Slot slot) {
    bool is_set = slot.type->kind == KEEL_KIND_SET;
    return (KeelMapLayout){layout_of(slot.type->key),
                           is_set ? (KeelLayout){0, 1} : layout_of(slot.type->element),
                           slot.type->key->kind == KEEL_KIND_STRING};
}
