/// Tells the saved parts of a value from its transient and ignored ones.
#include "reflect/state.h"

#include <keel/reflect/any.h>

static bool is_transient(const KeelProperty *field) {
    return field->flags & KEEL_PROPERTY_TRANSIENT;
}

static void reset(const KeelType *type, void *value, const void *defaults);

/// A struct's defaults can differ from those of its fields' types, so they are handed down.
static void reset_fields(const KeelType *type, char *value, const char *defaults) {
    for (size_t i = 0; i < type->state->ignored.count; i++) {
        KeelSpan span = type->state->ignored.items[i];
        memcpy(value + span.offset, defaults + span.offset, span.size);
    }
    for (size_t i = 0; i < type->property_count; i++) {
        const KeelProperty *field = &type->properties[i];
        if (is_transient(field)) {
            keel_value_assign(field->type, value + field->offset, defaults + field->offset);
        } else if (field->type->flags & KEEL_TYPE_HOLDS_UNSAVED) {
            reset(field->type, value + field->offset, defaults + field->offset);
        }
    }
}

static void reset(const KeelType *type, void *value, const void *defaults) {
    const KeelType *element = type->element;
    switch (type->kind) {
    case KEEL_KIND_ANY:
        keel_values_reset_unsaved(((KeelAny *)value)->type, ((KeelAny *)value)->data, 1);
        break;
    case KEEL_KIND_FIXED_ARRAY:
        for (size_t offset = 0; offset < type->size; offset += element->size) {
            reset(element, (char *)value + offset, (const char *)defaults + offset);
        }
        break;
    case KEEL_KIND_ARRAY:
        keel_values_reset_unsaved(element, ((KeelArray *)value)->items,
                                  ((KeelArray *)value)->count);
        break;
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP: // A key's bytes are its identity, so keys stay as they are.
        keel_values_reset_unsaved(element, ((KeelMap *)value)->values, ((KeelMap *)value)->count);
        break;
    default:
        reset_fields(type, value, defaults);
    }
}

void keel_values_reset_unsaved(const KeelType *type, void *values, size_t count) {
    for (size_t i = 0; type && (type->flags & KEEL_TYPE_HOLDS_UNSAVED) && i < count; i++) {
        reset(type, (char *)values + i * type->size, type->defaults);
    }
}

void keel_value_assign_saved(const KeelType *type, void *to, const void *from) {
    from = from ? from : type->defaults;
    bool has_fields = type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_CLASS;
    if (has_fields) {
        for (size_t i = 0; i < type->property_count; i++) {
            const KeelProperty *field = &type->properties[i];
            if (!is_transient(field)) {
                keel_value_assign_saved(field->type, (char *)to + field->offset,
                                        (const char *)from + field->offset);
            }
        }
    } else if (type->kind == KEEL_KIND_FIXED_ARRAY && (type->flags & KEEL_TYPE_HOLDS_UNSAVED)) {
        for (size_t offset = 0; offset < type->size; offset += type->element->size) {
            keel_value_assign_saved(type->element, (char *)to + offset,
                                    (const char *)from + offset);
        }
    } else {
        keel_value_assign(type, to, from);
        keel_values_reset_unsaved(type, to, 1);
    }
}
