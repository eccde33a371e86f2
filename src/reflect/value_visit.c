#include "reflect/bytes.h"
#include "reflect/scratch.h"
#include "reflect/state.h"

#include <keel/reflect/any.h>

typedef struct Visit {
    uint32_t wanted;
    KeelReferenceVisitor *visitor;
    void *context;
} Visit;

static void visit_value(const Visit *visit, const KeelType *type, void *value,
                        const KeelProperty *property);

static void visit_each(const Visit *visit, const KeelType *type, char *items, size_t count,
                       const KeelProperty *property) {
    for (size_t i = 0; (type->flags & visit->wanted) && i < count; i++) {
        visit_value(visit, type, items + i * type->size, property);
    }
}

/// Tells whether any key changed.
static bool visit_keys(const Visit *visit, const KeelType *type, const KeelMap *map,
                       const KeelProperty *property) {
    KeelScratch scratch;
    void *before = keel_scratch_open(&scratch, type);
    bool changed = false;
    for (size_t i = 0; i < map->count; i++) {
        char *key = (char *)map->keys + i * type->size;
        keel_bytes_move(before, key, type->size);
        visit_value(visit, type, key, property);
        changed |= !keel_bytes_equal(before, key, type->size);
    }
    keel_scratch_close(&scratch);
    return changed;
}

/// Where keys have become equal, the first pair stays.
static void rebuild_map(const KeelType *type, KeelMap *map) {
    KeelMapLayout layout = keel_map_layout_of(type);
    KeelMap rebuilt = {0};
    keel_map_reserve_raw(&rebuilt, map->count, layout);
    for (size_t i = 0; i < map->count; i++) {
        bool is_new = keel_set_add_raw(&rebuilt, (char *)map->keys + i * layout.key.size, layout);
        if (!type->element) {
            continue;
        }
        char *value = (char *)map->values + i * layout.value.size;
        if (is_new) {
            memcpy((char *)rebuilt.values + (rebuilt.count - 1) * layout.value.size, value,
                   layout.value.size);
        } else {
            keel_value_destroy(type->element, value);
        }
    }
    keel_map_free_raw(map, layout);
    *map = rebuilt;
}

static void visit_map(const Visit *visit, const KeelType *type, KeelMap *map,
                      const KeelProperty *property) {
    if ((type->key->flags & visit->wanted) && visit_keys(visit, type->key, map, property)) {
        rebuild_map(type, map);
    }
    if (type->element) {
        visit_each(visit, type->element, map->values, map->count, property);
    }
}

static void visit_value(const Visit *visit, const KeelType *type, void *value,
                        const KeelProperty *property) {
    if (!type || !(type->flags & visit->wanted)) {
        return;
    }
    switch (type->kind) {
    case KEEL_KIND_ENTITY:
    case KEEL_KIND_WEAK_OBJECT:
    case KEEL_KIND_OBJECT_POINTER:
        visit->visitor(visit->context, value, type, property);
        break;
    case KEEL_KIND_ANY:
        visit_value(visit, ((KeelAny *)value)->type, ((KeelAny *)value)->data, property);
        break;
    case KEEL_KIND_FIXED_ARRAY:
        visit_each(visit, type->element, value, type->length, property);
        break;
    case KEEL_KIND_ARRAY: {
        const KeelArray *array = value;
        visit_each(visit, type->element, array->items, array->count, property);
        break;
    }
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        visit_map(visit, type, value, property);
        break;
    default:
        for (size_t i = 0; i < type->property_count; i++) {
            const KeelProperty *field = &type->properties[i];
            visit_value(visit, field->type, (char *)value + field->offset, field);
        }
    }
}

void keel_value_visit(const KeelType *type, void *value, KeelTypeFlags wanted,
                      KeelReferenceVisitor *visitor, void *context) {
    uint32_t references =
        KEEL_TYPE_HOLDS_OBJECTS | KEEL_TYPE_HOLDS_ENTITIES | KEEL_TYPE_HOLDS_WEAK_OBJECTS;
    visit_value(&(Visit){wanted & references, visitor, context}, type, value, NULL);
}
