#include "mass/value_diff.h"

#include <keel/core/gameplay_tag.h>
#include <keel/core/memory.h>
#include <keel/core/number.h>
#include <keel/core/text.h>

#include <inttypes.h>
#include <string.h>

/// The path along a list of objects would otherwise grow with the list.
#define MAX_OBJECT_PATH 160

static bool differ(ValueDiff *diff, const KeelType *type, const char *a, const char *b);

static void describe_integer(KeelString *text, const KeelType *type, const void *value) {
    int64_t number = keel_value_read_integer(type, value);
    for (size_t i = 0; i < type->value_count; i++) {
        if (type->values[i].value == number) {
            keel_string_append(text, type->values[i].name);
            return;
        }
    }
    if (type->kind == KEEL_KIND_BOOL) {
        keel_string_append(text, number ? "true" : "false");
    } else if (type->kind == KEEL_KIND_UINT64) {
        keel_string_append_format(text, "%" PRIu64, (uint64_t)number);
    } else {
        keel_string_append_format(text, "%" PRId64, number);
    }
}

static void describe_text(KeelString *description, const KeelText *text) {
    KeelTextParts parts = keel_text_parts(text);
    const KeelString others[] = {parts.context, parts.key, parts.plural};
    static const char *const names[] = {"context", "key", "plural"};
    keel_string_append_format(description, "\"%s\"", parts.source.chars);
    for (size_t i = 0; i < KEEL_COUNT(others); i++) {
        if (others[i].length > 0) {
            keel_string_append_format(description, " (%s \"%.*s\")", names[i],
                                      (int)others[i].length, others[i].chars);
        }
    }
}

static const char *type_name_or(const KeelType *type, const char *otherwise) {
    return type ? type->name : otherwise;
}

static void describe(KeelString *text, const KeelType *type, const void *value) {
    switch (type->kind) {
    case KEEL_KIND_FLOAT:
        keel_string_append_float(text, *(const float *)value);
        break;
    case KEEL_KIND_DOUBLE:
        keel_string_append_double(text, *(const double *)value);
        break;
    case KEEL_KIND_STRING:
        keel_string_append_format(text, "\"%s\"", keel_string_chars(value));
        break;
    case KEEL_KIND_TEXT:
        describe_text(text, value);
        break;
    case KEEL_KIND_NAME:
    case KEEL_KIND_GAMEPLAY_TAG:
        keel_string_append_format(text, "\"%s\"", keel_name_chars(*(const KeelName *)value));
        break;
    case KEEL_KIND_ENTITY:
        keel_string_append_format(text, "entity %u (generation %u)",
                                  ((const KeelEntity *)value)->index,
                                  ((const KeelEntity *)value)->generation);
        break;
    case KEEL_KIND_TYPE_POINTER:
        keel_string_append(text, type_name_or(*(const KeelType *const *)value, "null"));
        break;
    case KEEL_KIND_ANY:
        keel_string_append(text, type_name_or(((const KeelAny *)value)->type, "empty"));
        break;
    case KEEL_KIND_ARRAY:
        keel_string_append_format(text, "%zu long", ((const KeelArray *)value)->count);
        break;
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        keel_string_append_format(text, "%zu long", ((const KeelMap *)value)->count);
        break;
    default:
        if (type->kind <= KEEL_KIND_UINT64 || type->kind == KEEL_KIND_ENUM) {
            describe_integer(text, type, value);
        } else {
            keel_string_append(text, type->name);
        }
    }
}

/// Like `describe`, where a reference may have given way to an id.
static void describe_on(const ValueDiff *diff, size_t side, KeelString *text, const KeelType *type,
                        const void *value) {
    for (size_t i = 0; type->kind == KEEL_KIND_ENTITY && i < diff->ids[side].count; i++) {
        uint64_t id = diff->ids[side].values[i];
        if (id && memcmp(value, &id, sizeof id) == 0) {
            keel_string_append_format(text, "the entity with id %" PRIu64, id);
            return;
        }
    }
    describe(text, type, value);
}

static bool note(ValueDiff *diff, const KeelType *type, const void *a, const void *b) {
    describe_on(diff, 0, &diff->found[0], type, a);
    describe_on(diff, 1, &diff->found[1], type, b);
    return true;
}

/// Compares a part whose name has been added to the path, which was `length` long before.
static bool part_differs(ValueDiff *diff, size_t length, const KeelType *type, const void *a,
                         const void *b) {
    if (differ(diff, type, a, b)) {
        return true;
    }
    keel_string_remove(&diff->path, length, diff->path.length - length);
    return false;
}

static bool items_differ(ValueDiff *diff, const KeelType *type, const char *a, const char *b,
                         size_t count) {
    for (size_t i = 0, length = diff->path.length; i < count; i++) {
        keel_string_append_format(&diff->path, "[%zu]", i);
        if (part_differs(diff, length, type, a + i * type->size, b + i * type->size)) {
            return true;
        }
    }
    return false;
}

static bool fields_differ(ValueDiff *diff, const KeelType *type, const char *a, const char *b) {
    for (size_t i = 0, length = diff->path.length; i < type->property_count; i++) {
        const KeelProperty *field = &type->properties[i];
        if (field->flags & KEEL_PROPERTY_TRANSIENT) {
            continue;
        }
        keel_string_append_format(&diff->path, ".%s", field->name);
        if (part_differs(diff, length, field->type, a + field->offset, b + field->offset)) {
            return true;
        }
    }
    return false;
}

static bool holds_objects(const KeelType *type) {
    return type->flags & (KEEL_TYPE_HOLDS_OBJECTS | KEEL_TYPE_HOLDS_WEAK_OBJECTS);
}

static bool pairs_differ_by_key(ValueDiff *diff, const KeelType *type, const KeelMap *a,
                                const KeelMap *b) {
    KeelMapLayout layout = keel_type_map_layout(type);
    for (size_t i = 0, length = diff->path.length; i < a->count; i++) {
        const char *key = (const char *)a->keys + i * layout.key.size;
        keel_string_append_char(&diff->path, '[');
        describe(&diff->path, type->key, key);
        keel_string_append_char(&diff->path, ']');
        size_t twin = keel_map_find_raw(b, key, layout);
        if (twin == KEEL_NOT_FOUND) {
            keel_string_set(&diff->found[0], "present");
            keel_string_set(&diff->found[1], "absent");
            return true;
        }
        if (type->element &&
            differ(diff, type->element, (const char *)a->values + i * layout.value.size,
                   (const char *)b->values + twin * layout.value.size)) {
            return true;
        }
        keel_string_remove(&diff->path, length, diff->path.length - length);
    }
    return false;
}

static bool maps_differ(ValueDiff *diff, const KeelType *type, const KeelMap *a, const KeelMap *b) {
    if (a->count != b->count) {
        return note(diff, type, a, b);
    }
    if (!holds_objects(type->key)) {
        return pairs_differ_by_key(diff, type, a, b);
    }
    // One side's addresses mean nothing on the other, so these are paired by their order.
    return items_differ(diff, type->key, a->keys, b->keys, a->count) ||
           (type->element && items_differ(diff, type->element, a->values, b->values, a->count));
}

void keel_value_diff_pair(ValueDiff *diff, const SnapshotObject *a, const SnapshotObject *b) {
    keel_map_add(&diff->partners[0], a, b);
    keel_map_add(&diff->partners[1], b, a);
}

static void describe_object(ValueDiff *diff, size_t side, const SnapshotObject *object) {
    KeelString *text = &diff->found[side];
    if (!object) {
        keel_string_set(text, "null");
    } else if (!keel_name_is_none(object->id)) {
        keel_string_append_format(text, "%s \"%s\"", object->type->name,
                                  keel_name_chars(object->id));
    } else {
        bool is_known = keel_map_contains(&diff->partners[side], object);
        keel_string_append_format(text, "%s %s", is_known ? "an earlier" : "a", object->type->name);
    }
}

static bool can_pair(ValueDiff *diff, const SnapshotObject *a, const SnapshotObject *b) {
    if (!a || !b || a->type != b->type || !keel_name_equal(a->id, b->id)) {
        return a == b;
    }
    const SnapshotObject **partner = keel_map_find(&diff->partners[0], a);
    if (partner || keel_map_contains(&diff->partners[1], b)) {
        return partner && *partner == b;
    }
    keel_value_diff_pair(diff, a, b);
    if (a->value && b->value) {
        KeelString path = diff->path.length < MAX_OBJECT_PATH
                              ? keel_string_copy(&diff->path)
                              : keel_string_format("...%s", a->type->name);
        keel_array_add(&diff->pending, (ObjectPair){{a, b}, path});
    }
    return true;
}

static bool references_differ(ValueDiff *diff, const KeelType *type, const void *a, const void *b) {
    const SnapshotObject *first = keel_snapshot_objects_follow(diff->objects[0], type, a);
    const SnapshotObject *second = keel_snapshot_objects_follow(diff->objects[1], type, b);
    if (can_pair(diff, first, second)) {
        return false;
    }
    describe_object(diff, 0, first);
    describe_object(diff, 1, second);
    return true;
}

static bool anys_differ(ValueDiff *diff, const KeelAny *a, const KeelAny *b) {
    return a->type != b->type ? note(diff, KEEL_TYPE(KeelAny), a, b)
                              : a->data && differ(diff, a->type, a->data, b->data);
}

static bool arrays_differ(ValueDiff *diff, const KeelType *type, const KeelArray *a,
                          const KeelArray *b) {
    return a->count != b->count ? note(diff, type, a, b)
                                : items_differ(diff, type->element, a->items, b->items, a->count);
}

static bool differ(ValueDiff *diff, const KeelType *type, const char *a, const char *b) {
    if (!holds_objects(type) && keel_value_equal(type, a, b)) {
        return false;
    }
    switch (type->kind) {
    case KEEL_KIND_STRUCT:
    case KEEL_KIND_CLASS:
        return fields_differ(diff, type, a, b);
    case KEEL_KIND_OBJECT_POINTER:
    case KEEL_KIND_WEAK_OBJECT:
        return references_differ(diff, type, a, b);
    case KEEL_KIND_ANY:
        return anys_differ(diff, (const void *)a, (const void *)b);
    case KEEL_KIND_FIXED_ARRAY:
        return items_differ(diff, type->element, a, b, type->length);
    case KEEL_KIND_ARRAY:
        return arrays_differ(diff, type, (const void *)a, (const void *)b);
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        return maps_differ(diff, type, (const void *)a, (const void *)b);
    default:
        return note(diff, type, a, b);
    }
}

static void put_id(void *ids, void *reference, const KeelType *type, const KeelProperty *property) {
    (void)type, (void)property;
    const uint64_t *id = keel_map_find((EntityIds *)ids, *(const KeelEntity *)reference);
    if (!id || *id) {
        memcpy(reference, id ? id : &(uint64_t){0}, sizeof *id);
    }
}

/// As in the hash of a world with ids, a reference counts as its entity's id; or, if that has died,
/// as none.
static bool wholes_differ(ValueDiff *diff, const KeelType *type, const void *a, const void *b) {
    if (!diff->has_ids || !(type->flags & KEEL_TYPE_HOLDS_ENTITIES)) {
        return differ(diff, type, a, b);
    }
    void *copies[2];
    for (size_t side = 0; side < 2; side++) {
        copies[side] = keel_alloc_aligned(type->size, type->alignment);
        keel_value_copy(type, copies[side], side == 0 ? a : b);
        keel_value_visit(type, copies[side], KEEL_TYPE_HOLDS_ENTITIES, put_id, &diff->ids[side]);
    }
    bool differs = differ(diff, type, copies[0], copies[1]);
    for (size_t side = 0; side < 2; side++) {
        keel_value_destroy(type, copies[side]);
        keel_free(copies[side]);
    }
    return differs;
}

bool keel_value_diff(ValueDiff *diff, const KeelType *type, const void *a, const void *b) {
    keel_string_set(&diff->path, type->name);
    bool differs = wholes_differ(diff, type, a, b);
    for (size_t i = 0; i < diff->pending.count; i++) {
        ObjectPair pair = diff->pending.items[i];
        if (!differs) {
            keel_string_set(&diff->path, keel_string_chars(&pair.path));
            differs = wholes_differ(diff, pair.sides[0]->type, pair.sides[0]->value,
                                    pair.sides[1]->value);
        }
        keel_string_free(&pair.path);
    }
    keel_array_clear(&diff->pending);
    return differs;
}

void keel_value_diff_free(ValueDiff *diff) {
    keel_string_free(&diff->path);
    keel_array_free(&diff->pending);
    for (size_t side = 0; side < 2; side++) {
        keel_string_free(&diff->found[side]);
        keel_map_free(&diff->partners[side]);
        keel_map_free(&diff->ids[side]);
    }
}
