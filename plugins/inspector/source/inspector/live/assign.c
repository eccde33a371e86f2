#include "live/assign.h"

#include "session.h"
#include "values/spell.h"

#include <keel/core/memory.h>
#include <keel/mass/entity.h>
#include <keel/serial/read.h>

#include <string.h>

typedef struct Assignment {
    Request *request;
    Access access;
    bool is_rehearsal; ///< It works on a copy, whose objects still belong to the original.
    bool is_reset;
} Assignment;

static bool read_slot(const Assignment *assignment, Slot slot, const KeelNode *node);

Slot scratch_copy(Slot slot) {
    void *copy =
        keel_alloc_array(1, slot.type->size, slot.type->alignment ? slot.type->alignment : 1);
    if (slot.type->size > 0) {
        keel_value_copy(slot.type, copy, slot.data);
    }
    slot.data = copy;
    return slot;
}

void scratch_free(Slot slot) {
    if (slot.type->size > 0) {
        keel_value_destroy(slot.type, slot.data);
    }
    keel_free(slot.data);
}

static bool refuse_kind(const Assignment *assignment, Slot slot, const KeelNode *node,
                        const char *wanted) {
    return refuse(assignment->request, STATUS_UNFIT, "%s takes %s, not %s",
                  slot.property ? slot.property->name : slot.type->name, wanted,
                  keel_node_kind_name(node->kind));
}

// A client may send back a whole value that it was given, so only a change is refused.
static bool check_unchanged(const Assignment *assignment, Slot field, const KeelNode *node) {
    Slot copy = scratch_copy(field);
    Assignment rehearsal = {assignment->request, ACCESS_RESTORE, .is_rehearsal = true};
    bool ok = read_slot(&rehearsal, copy, node) &&
              (keel_value_equal(field.type, copy.data, field.data) ||
               refuse(assignment->request, STATUS_FORBIDDEN, "%s.%s is readonly",
                      field.property->owner->name, field.property->name));
    scratch_free(copy);
    return ok;
}

static bool read_member(const Assignment *assignment, Slot opened, const KeelNode *member) {
    bool restores = assignment->access == ACCESS_RESTORE;
    const KeelProperty *property = path_find_field(assignment->request, opened.type, member->key,
                                                   restores ? ACCESS_RESTORE : ACCESS_READ);
    if (!property) {
        return false;
    }
    Slot field = slot_field(opened, property);
    if (!restores && (property->flags & KEEL_PROPERTY_READONLY)) {
        return assignment->is_reset || check_unchanged(assignment, field, member);
    }
    return read_slot(assignment, field, member);
}

static bool read_fields(const Assignment *assignment, Slot opened, const KeelNode *node) {
    bool ok = node->kind == KEEL_NODE_OBJECT || refuse_kind(assignment, opened, node, "an object");
    for (uint32_t i = 0; ok && i < node->count; i++) {
        ok = node->items[i].key[0] == '$' || read_member(assignment, opened, &node->items[i]);
    }
    return ok;
}

static void clear(Slot slot) {
    keel_value_destroy(slot.type, slot.data);
    memset(slot.data, 0, slot.type->size);
}

static bool read_polymorphic(const Assignment *assignment, Slot slot, const KeelNode *node) {
    if (node->kind == KEEL_NODE_NULL) {
        clear(slot);
        return true;
    }
    const KeelType *held = slot_open(slot).type;
    const KeelType *type = keel_node_member(node, "$type") ? slot_named_type(slot, node) : held;
    if (!type) {
        return refuse(assignment->request, STATUS_UNFIT,
                      "this needs an object whose \"$type\" names a %s that is not abstract",
                      slot.type->kind == KEEL_KIND_ANY ? "struct" : slot.type->element->name);
    }
    if (type != held && slot.type->kind == KEEL_KIND_ANY) {
        clear(slot);
        *(KeelAny *)slot.data = keel_any((KeelValue){type, NULL});
    } else if (type != held) {
        *(void **)slot.data = keel_object_new_or_panic(slot.owner, type);
    } else if (assignment->is_rehearsal && slot.type->kind != KEEL_KIND_ANY) {
        *(void **)slot.data = keel_object_clone(slot.owner, *(void **)slot.data);
    }
    return read_fields(assignment, slot_open(slot), node);
}

static bool read_entry(const Assignment *assignment, Slot map, const KeelNode *node) {
    bool is_set = map.type->kind == KEEL_KIND_SET;
    if (!is_set && (node->kind != KEEL_NODE_ARRAY || node->count != 2)) {
        return refuse_kind(assignment, map, node, "pairs of a key and a value");
    }
    Slot key = scratch_copy(is_set ? slot_default_element(map)
                                   : slot_of_defaults(map.type->key, map.owner));
    size_t position = slot_count(map);
    bool ok =
        read_slot(assignment, key, is_set ? node : &node->items[0]) &&
        (keel_map_add_raw(map.data, key.data, slot_map_layout(map)) == position ||
         refuse(assignment->request, STATUS_UNFIT, "this %s has a key twice", map.type->name));
    scratch_free(key);
    if (!ok || is_set) {
        return ok;
    }
    Slot value = slot_element(slot_element(map, position), 1);
    keel_value_init(value.type, value.data);
    return read_slot(assignment, value, &node->items[1]);
}

static bool read_element(const Assignment *assignment, Slot list, size_t index,
                         const KeelNode *node) {
    if (list.type->kind == KEEL_KIND_SET || list.type->kind == KEEL_KIND_MAP) {
        return read_entry(assignment, list, node);
    }
    if (list.type->kind == KEEL_KIND_ARRAY) {
        keel_value_init(list.type->element,
                        keel_array_insert_raw(list.data, index, layout_of(list.type->element)));
    }
    return read_slot(assignment, slot_element(list, index), node);
}

static bool read_elements(const Assignment *assignment, Slot slot, const KeelNode *node) {
    if (node->kind != KEEL_NODE_ARRAY) {
        return refuse_kind(assignment, slot, node, "an array");
    }
    if (slot.type->kind != KEEL_KIND_FIXED_ARRAY) {
        clear(slot);
    } else if (node->count != slot.type->length) {
        return refuse(assignment->request, STATUS_UNFIT, "a %s takes exactly %zu values, not %u",
                      slot.type->name, slot.type->length, node->count);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < node->count; i++) {
        ok = keel_node_member(&node->items[i], "$more")
                 ? refuse(assignment->request, STATUS_UNFIT,
                          "this list was cut short by \"limit\"; edit its elements one by one")
                 : read_element(assignment, slot, i, &node->items[i]);
    }
    return ok;
}

static bool read_entity(const Assignment *assignment, Slot slot, const KeelNode *node) {
    KeelEntity entity = KEEL_NO_ENTITY;
    if (node->kind != KEEL_NODE_NULL && !handles_parse_entity(keel_node_string(node), &entity)) {
        return refuse_kind(assignment, slot, node, "null or a name such as \"entity:12.1\"");
    }
    *(KeelEntity *)slot.data = entity;
    return true;
}

static bool read_object_name(const Assignment *assignment, Slot slot, const KeelNode *node) {
    const char *name = keel_node_string(keel_node_member(node, "$object"));
    void *object = handles_find_object(&assignment->request->session->handles, name);
    bool is_weak = slot.type->kind == KEEL_KIND_WEAK_OBJECT;
    const KeelType *base = is_weak ? KEEL_TYPE(KeelObject) : slot.type->element;
    bool is_gone = !object && assignment->access == ACCESS_RESTORE;
    if (!is_gone && !keel_object_is_type(object, base)) {
        return refuse(assignment->request, STATUS_UNFIT, "\"%s\" names no %s", name ? name : "",
                      base->name);
    }
    if (is_weak) {
        *(KeelWeakObject *)slot.data = keel_object_weak(object);
    } else {
        *(void **)slot.data = object;
    }
    return true;
}

// C may have stored a number that no name of the enum stands for.
static bool restore_enum(Slot slot, const KeelNode *node) {
    bool is_list = node->kind == KEEL_NODE_ARRAY;
    int64_t bits = 0;
    for (uint32_t i = 0; i < (is_list ? node->count : 1); i++) {
        const KeelNode *word = is_list ? &node->items[i] : node;
        const char *name = keel_node_string(word);
        const KeelEnumValue *named = name ? keel_type_find_value(slot.type, name) : NULL;
        int64_t number = named ? named->value : 0;
        if (!named && !keel_node_read(word, KEEL_TYPE(int64_t), &number, NULL, NULL)) {
            return false;
        }
        bits |= number;
    }
    return keel_value_write_integer(slot.type, slot.data, bits);
}

static bool read_word(const Assignment *assignment, Slot slot, const KeelNode *node) {
    bool is_bound = assignment->access != ACCESS_RESTORE && !assignment->is_reset;
    if (!is_bound && slot.type->kind == KEEL_KIND_ENUM && restore_enum(slot, node)) {
        return true;
    }
    KeelErrors errors = {0};
    bool ok =
        keel_node_read(node, slot.type, slot.data, &(KeelReadDesc){.outer = slot.owner}, &errors) ||
        refuse(assignment->request, STATUS_UNFIT, "%s", errors.items[0].cause);
    keel_array_free(&errors);
    if (!ok || !is_bound || !slot.property || !keel_type_is_number(slot.type)) {
        return ok;
    }
    KeelError error;
    return keel_property_check_bounds(slot.property, (KeelValue){slot.type, slot.data}, &error) ||
           refuse(assignment->request, STATUS_UNFIT, "%s", error.cause);
}

static bool read_slot(const Assignment *assignment, Slot slot, const KeelNode *node) {
    KeelTypeKind kind = slot.type->kind;
    if (slot_is_polymorphic(slot)) {
        return read_polymorphic(assignment, slot, node);
    }
    if (slot_has_fields(slot)) {
        return read_fields(assignment, slot, node);
    }
    if (slot_has_elements(slot)) {
        return read_elements(assignment, slot, node);
    }
    if (kind == KEEL_KIND_ENTITY) {
        return read_entity(assignment, slot, node);
    }
    bool points = kind == KEEL_KIND_OBJECT_POINTER || kind == KEEL_KIND_WEAK_OBJECT;
    return points && node->kind == KEEL_NODE_OBJECT ? read_object_name(assignment, slot, node)
                                                    : read_word(assignment, slot, node);
}

// The real write is made in place, so that objects keep their addresses and their ignored fields.
static bool rehearse_and_read(Assignment assignment, Slot slot, const KeelNode *node) {
    Slot copy = scratch_copy(slot);
    assignment.is_rehearsal = true;
    bool ok = read_slot(&assignment, copy, node);
    scratch_free(copy);
    assignment.is_rehearsal = false;
    return ok && read_slot(&assignment, slot, node);
}

bool assign(Request *request, Slot slot, const KeelNode *node, Access access) {
    return rehearse_and_read((Assignment){.request = request, .access = access}, slot, node);
}

bool assign_defaults(Request *request, Slot slot) {
    Slot defaults = slot;
    defaults.data = (void *)slot.defaults;
    KeelDocument *document =
        spell_to_document((Spelling){.handles = &request->session->handles}, defaults);
    bool ok = rehearse_and_read((Assignment){request, ACCESS_WRITE, .is_reset = true}, slot,
                                keel_document_root(document));
    keel_document_free(document);
    return ok;
}
