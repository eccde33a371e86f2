#include "reflect/draft.h"

#include <inttypes.h>

const char *keel_enum_integer_name(const KeelTypeDesc *desc) {
    static const char *const names[][2] = {
        [1] = {"uint8_t", "int8_t"},
        [2] = {"uint16_t", "int16_t"},
        [4] = {"uint32_t", "int32_t"},
        [8] = {"uint64_t", "int64_t"},
    };
    bool is_signed = false;
    for (size_t i = 0; i < desc->value_count; i++) {
        is_signed |= desc->values[i].value < 0;
    }
    return desc->size < KEEL_COUNT(names) ? names[desc->size][is_signed] : NULL;
}

static bool copy_value(KeelDraft *draft, KeelType *type, const KeelEnumValue *declared,
                       KeelEnumValue *value) {
    KeelPlace place = declared->notes.place.file ? declared->notes.place : type->notes.place;
    KeelUse use = {"value", declared->name, type->name, place};
    if (!keel_spelling_is_identifier(declared->name)) {
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, &use, "needs a C identifier as its name");
    }
    uint64_t trial;
    if (!keel_value_write_integer(type->element, &trial, declared->value)) {
        return keel_draft_fail(draft, KEEL_ERROR_RANGE, &use, "is %" PRId64 ", too large for %s",
                               declared->value, type->element->name);
    }
    value->name = keel_store_text(&type->state->store, declared->name);
    value->value = declared->value;
    value->notes = keel_store_notes(&type->state->store, &declared->notes);
    const KeelEnumValue *first = keel_member_table_add(&type->state->members, value->name, value);
    return !first || keel_draft_fail_twice(draft, &use, type->name, first->notes.place);
}

bool keel_draft_lay_out_enum(KeelDraft *draft, KeelTypeDraft *enumeration) {
    const KeelTypeDesc *desc = enumeration->desc;
    KeelType *type = &enumeration->type;
    const char *integer = keel_enum_integer_name(desc);
    if (!integer) {
        KeelUse use = keel_use_of_type(desc);
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, &use,
                               "has %zu bytes; an enum has 1, 2, 4 or 8", desc->size);
    }
    type->element = &keel_registry_type(integer, (KeelSpelling){0})->type;
    type->size = type->element->size;
    type->alignment = type->element->alignment;
    type->defaults = type->element->defaults;

    KeelTypeState *state = type->state;
    state->compares_as_bytes = state->hashes_as_bytes = true;
    state->members = keel_member_table(&state->store, desc->value_count);
    KeelEnumValue *values = KEEL_STORE_NEW(&state->store, KeelEnumValue, desc->value_count);
    type->values = values;
    type->value_count = desc->value_count;
    for (size_t i = 0; i < desc->value_count; i++) {
        if (!copy_value(draft, type, &desc->values[i], &values[i])) {
            return false;
        }
    }
    return true;
}
