#include "reflect/number.h"

#include <keel/core/number.h>

#include <inttypes.h>

static KeelTypeKind integer_kind(const KeelType *type) {
    return type->kind == KEEL_KIND_ENUM ? type->element->kind : type->kind;
}

int64_t keel_value_read_integer(const KeelType *type, const void *value) {
    switch (integer_kind(type)) {
    case KEEL_KIND_BOOL:
        return *(const bool *)value;
    case KEEL_KIND_INT8:
        return *(const int8_t *)value;
    case KEEL_KIND_INT16:
        return *(const int16_t *)value;
    case KEEL_KIND_INT32:
        return *(const int32_t *)value;
    case KEEL_KIND_UINT8:
        return *(const uint8_t *)value;
    case KEEL_KIND_UINT16:
        return *(const uint16_t *)value;
    case KEEL_KIND_UINT32:
        return *(const uint32_t *)value;
    case KEEL_KIND_INT64:
    case KEEL_KIND_UINT64:
        return *(const int64_t *)value;
    default:
        keel_panic("keel_value_read_integer: %s is not an integer", type->name);
    }
}

#define WRITE_IF_IT_FITS(T)                                                                        \
    ((T)number == number && (__builtin_memcpy(value, &(T){(T)number}, sizeof(T)), true))

bool keel_value_write_integer(const KeelType *type, void *value, int64_t number) {
    switch (integer_kind(type)) {
    case KEEL_KIND_BOOL:
        return WRITE_IF_IT_FITS(bool);
    case KEEL_KIND_INT8:
        return WRITE_IF_IT_FITS(int8_t);
    case KEEL_KIND_INT16:
        return WRITE_IF_IT_FITS(int16_t);
    case KEEL_KIND_INT32:
        return WRITE_IF_IT_FITS(int32_t);
    case KEEL_KIND_UINT8:
        return WRITE_IF_IT_FITS(uint8_t);
    case KEEL_KIND_UINT16:
        return WRITE_IF_IT_FITS(uint16_t);
    case KEEL_KIND_UINT32:
        return WRITE_IF_IT_FITS(uint32_t);
    case KEEL_KIND_INT64:
    case KEEL_KIND_UINT64:
        *(int64_t *)value = number;
        return true;
    default:
        keel_panic("keel_value_write_integer: %s is not an integer", type->name);
    }
}

bool keel_number_is_at_most(const KeelType *type, const void *a, const void *b) {
    switch (type->kind) {
    case KEEL_KIND_FLOAT:
        return *(const float *)a <= *(const float *)b;
    case KEEL_KIND_DOUBLE:
        return *(const double *)a <= *(const double *)b;
    case KEEL_KIND_UINT64:
        return *(const uint64_t *)a <= *(const uint64_t *)b;
    default:
        return keel_value_read_integer(type, a) <= keel_value_read_integer(type, b);
    }
}

KeelString keel_number_describe(const KeelType *type, const void *value) {
    KeelString text = {0};
    switch (type->kind) {
    case KEEL_KIND_FLOAT:
        keel_string_append_float(&text, *(const float *)value);
        return text;
    case KEEL_KIND_DOUBLE:
        keel_string_append_double(&text, *(const double *)value);
        return text;
    case KEEL_KIND_UINT64:
        return keel_string_format("%" PRIu64, *(const uint64_t *)value);
    default:
        return keel_string_format("%" PRId64, keel_value_read_integer(type, value));
    }
}
