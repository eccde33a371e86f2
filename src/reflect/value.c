/// Copies and destroys values.
#include "reflect/any_storage.h"
#include "reflect/bytes.h"
#include "reflect/scratch.h"
#include "reflect/state.h"

#include <keel/core/text.h>
#include <keel/reflect/any.h>

static void deepen(const KeelType *type, void *value);

static bool owns_memory(const KeelType *type) {
    return type->flags & KEEL_TYPE_OWNS_MEMORY;
}

static void deepen_each(const KeelType *type, char *items, size_t count) {
    for (size_t i = 0; owns_memory(type) && i < count; i++) {
        deepen(type, items + i * type->size);
    }
}

static void deepen_array(const KeelType *element, KeelArray *array) {
    KeelArray original = *array;
    *array = (KeelArray){0};
    if (original.count > 0) {
        array->items = keel_alloc_aligned(original.count * element->size, element->alignment);
        array->count = array->capacity = original.count;
        memcpy(array->items, original.items, original.count * element->size);
        if (element->kind == KEEL_KIND_ANY && keel_any_has_packed(array->items, array->count)) {
            keel_any_deepen_packed(array->items, array->count);
        } else {
            deepen_each(element, array->items, array->count);
        }
    }
}

static void deepen_map(const KeelType *type, KeelMap *map) {
    KeelMapLayout layout = keel_map_layout_of(type);
    KeelMap original = *map;
    *map = (KeelMap){0};
    keel_map_reserve_raw(map, original.count, layout);
    for (size_t i = 0; i < original.count; i++) {
        keel_map_add_raw(map, (const char *)original.keys + i * layout.key.size, layout);
    }
    if (type->element) {
        keel_bytes_move(map->values, original.values, map->count * layout.value.size);
        deepen_each(type->element, map->values, map->count);
    }
}

/// Turns a bitwise copy into a deep one.
static void deepen(const KeelType *type, void *value) {
    switch (type->kind) {
    case KEEL_KIND_STRING:
        *(KeelString *)value = keel_string_copy(value);
        break;
    case KEEL_KIND_TEXT:
        *(KeelText *)value = keel_text_copy(value);
        break;
    case KEEL_KIND_ANY: {
        KeelAny *any = value;
        *any = keel_any((KeelValue){any->type, any->data});
        break;
    }
    case KEEL_KIND_FIXED_ARRAY:
        deepen_each(type->element, value, type->length);
        break;
    case KEEL_KIND_ARRAY:
        deepen_array(type->element, value);
        break;
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        deepen_map(type, value);
        break;
    default:
        for (size_t i = 0; i < type->state->owned.count; i++) {
            const KeelSpan *span = &type->state->owned.items[i];
            deepen(span->type, (char *)value + span->offset);
        }
    }
}

void keel_value_init(const KeelType *type, void *value) {
    KEEL_REQUIRE(type->kind != KEEL_KIND_UNDEFINED, "keel_value_init: %s is not registered",
                 type->name);
    keel_value_copy(type, value, NULL);
}

void keel_value_copy(const KeelType *type, void *to, const void *from) {
    keel_bytes_move(to, from ? from : type->defaults, type->size);
    if (KEEL_UNLIKELY(owns_memory(type))) {
        deepen(type, to);
    }
}

static KEEL_NO_INLINE void assign_owner(const KeelType *type, void *to, const void *from) {
    KeelScratch scratch;
    void *copy = keel_scratch_open(&scratch, type);
    keel_value_copy(type, copy, from);
    keel_value_destroy(type, to);
    memcpy(to, copy, type->size);
    keel_scratch_close(&scratch);
}

void keel_value_assign(const KeelType *type, void *to, const void *from) {
    if (owns_memory(type)) {
        assign_owner(type, to, from);
    } else {
        keel_bytes_move(to, from ? from : type->defaults, type->size);
    }
}

static void destroy_each(const KeelType *type, char *items, size_t count) {
    for (size_t i = 0; owns_memory(type) && i < count; i++) {
        keel_value_destroy(type, items + i * type->size);
    }
}

static KEEL_NO_INLINE void destroy_owner(const KeelType *type, void *value) {
    switch (type->kind) {
    case KEEL_KIND_STRING:
        keel_string_free(value);
        break;
    case KEEL_KIND_TEXT:
        keel_text_free(value);
        break;
    case KEEL_KIND_ANY:
        keel_any_free(value);
        break;
    case KEEL_KIND_FIXED_ARRAY:
        destroy_each(type->element, value, type->length);
        break;
    case KEEL_KIND_ARRAY: {
        KeelArray *array = value;
        destroy_each(type->element, array->items, array->count);
        keel_array_free_raw(array);
        break;
    }
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP: {
        KeelMap *map = value;
        if (type->element) {
            destroy_each(type->element, map->values, map->count);
        }
        keel_map_free_raw(map, keel_map_layout_of(type));
        break;
    }
    default:
        for (size_t i = 0; i < type->state->owned.count; i++) {
            const KeelSpan *span = &type->state->owned.items[i];
            destroy_owner(span->type, (char *)value + span->offset);
        }
    }
}

void keel_value_destroy(const KeelType *type, void *value) {
    if (owns_memory(type)) {
        destroy_owner(type, value);
    }
}

KeelMapLayout keel_type_map_layout(const KeelType *type) {
    return keel_map_layout_of(type);
}
