#include "reflect/bytes.h"
#include "reflect/state.h"

#include <keel/core/handles.h>
#include <keel/core/text.h>
#include <keel/reflect/any.h>

static bool each_equal(const KeelType *type, const char *a, const char *b, size_t count) {
    if (type->state->compares_as_bytes) {
        return keel_bytes_equal(a, b, count * type->size);
    }
    for (size_t i = 0; i < count; i++) {
        if (!keel_value_equal(type, a + i * type->size, b + i * type->size)) {
            return false;
        }
    }
    return true;
}

static bool arrays_equal(const KeelType *element, const KeelArray *a, const KeelArray *b) {
    return a->count == b->count && each_equal(element, a->items, b->items, a->count);
}

static bool maps_equal(const KeelType *type, const KeelMap *a, const KeelMap *b) {
    KeelMapLayout layout = keel_map_layout_of(type);
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        size_t twin = keel_map_find_raw(b, (const char *)a->keys + i * layout.key.size, layout);
        equal = twin != KEEL_NOT_FOUND &&
                (!type->element ||
                 keel_value_equal(type->element, (const char *)a->values + i * layout.value.size,
                                  (const char *)b->values + twin * layout.value.size));
    }
    return equal;
}

static bool anys_equal(const KeelAny *a, const KeelAny *b) {
    return a->type == b->type && (!a->type || keel_value_equal(a->type, a->data, b->data));
}

static bool spans_equal(const KeelSpans *spans, const char *a, const char *b) {
    for (size_t i = 0; i < spans->count; i++) {
        const KeelSpan *span = &spans->items[i];
        if (span->type ? !keel_value_equal(span->type, a + span->offset, b + span->offset)
                       : !keel_bytes_equal(a + span->offset, b + span->offset, span->size)) {
            return false;
        }
    }
    return true;
}

static KEEL_NO_INLINE bool equal_by_kind(const KeelType *type, const void *a, const void *b) {
    switch (type->kind) {
    case KEEL_KIND_STRING:
        return keel_string_equal(a, b);
    case KEEL_KIND_TEXT:
        return keel_text_equal(a, b);
    case KEEL_KIND_WEAK_OBJECT:
        return keel_weak_object_get(*(const KeelWeakObject *)a) ==
               keel_weak_object_get(*(const KeelWeakObject *)b);
    case KEEL_KIND_ANY:
        return anys_equal(a, b);
    case KEEL_KIND_FIXED_ARRAY:
        return each_equal(type->element, a, b, type->length);
    case KEEL_KIND_ARRAY:
        return arrays_equal(type->element, a, b);
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        return maps_equal(type, a, b);
    default:
        return spans_equal(&type->state->compared, a, b);
    }
}

bool keel_value_equal(const KeelType *type, const void *a, const void *b) {
    return type->state->compares_as_bytes ? keel_bytes_equal(a, b, type->size)
                                          : equal_by_kind(type, a, b);
}
