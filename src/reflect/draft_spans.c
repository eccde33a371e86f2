/// Works out once which parts of a struct are copied deeply, compared, hashed and ignored.
#include "reflect/draft.h"

typedef struct Field {
    KeelSpan span; ///< Its type is null if the field is ignored.
    const KeelPropertyDesc *desc;
} Field;

typedef KEEL_ARRAY(Field) Fields;

static int compare_offsets(const void *a, const void *b) {
    size_t first = ((const Field *)a)->span.offset, second = ((const Field *)b)->span.offset;
    return (first > second) - (first < second);
}

static Fields own_fields(const KeelTypeDraft *structure) {
    Fields fields = {0};
    for (size_t i = 0; i < structure->desc->property_count; i++) {
        const KeelPropertyDesc *desc = &structure->desc->properties[i];
        KeelSpan span = {desc->offset, desc->size, NULL};
        if (desc->type) {
            span.type = keel_type_find_property(&structure->type, desc->name)->type;
            span.size = keel_draft_view(span.type)->size;
        }
        if (span.size > 0) {
            keel_array_add(&fields, (Field){span, desc});
        }
    }
    keel_array_sort(&fields, compare_offsets);
    return fields;
}

static void add_span(KeelSpans *spans, KeelSpan span, bool as_bytes) {
    if (as_bytes && spans->count > 0) {
        KeelSpan *last = &keel_array_last(spans);
        if (!last->type && last->offset + last->size == span.offset) {
            last->size += span.size;
            return;
        }
    }
    span.type = as_bytes ? NULL : span.type;
    keel_array_add(spans, span);
}

static void plan_ignored_field(KeelType *owner, KeelSpan span, const KeelPropertyDesc *desc) {
    KeelTypeState *state = owner->state;
    add_span(&state->compared, span, true);
    bool is_class_word = owner->kind == KEEL_KIND_CLASS && span.offset == 0;
    if (!is_class_word) {
        add_span(&state->ignored, span, true);
        KeelIgnoredField field = {keel_store_text(&state->store, desc->name ? desc->name : ""),
                                  span.offset, span.size,
                                  keel_store_notes(&state->store, &desc->notes)};
        keel_array_add(&state->ignored_fields, field);
    }
}

static void plan_property(KeelTypeState *state, KeelSpan span, uint32_t flags) {
    const KeelType *type = keel_draft_view(span.type);
    if (type->flags & KEEL_TYPE_OWNS_MEMORY) {
        add_span(&state->owned, span, false);
    }
    add_span(&state->compared, span, type->state->compares_as_bytes);
    if (!(flags & KEEL_PROPERTY_TRANSIENT)) {
        add_span(&state->hashed, span, type->state->hashes_as_bytes);
    }
    for (size_t i = 0; i < type->state->ignored.count; i++) {
        KeelSpan nested = type->state->ignored.items[i];
        nested.offset += span.offset;
        add_span(&state->ignored, nested, true);
    }
}

static void inherit_spans(KeelTypeState *state, const KeelTypeState *parent) {
    keel_array_append(&state->owned, parent->owned.items, parent->owned.count);
    keel_array_append(&state->compared, parent->compared.items, parent->compared.count);
    keel_array_append(&state->hashed, parent->hashed.items, parent->hashed.count);
    keel_array_append(&state->ignored, parent->ignored.items, parent->ignored.count);
    keel_array_append(&state->ignored_fields, parent->ignored_fields.items,
                      parent->ignored_fields.count);
}

static bool is_all_bytes(const KeelSpans *spans, size_t size) {
    return spans->count == 1 && !spans->items[0].type && spans->items[0].size == size;
}

static bool check_overlaps(KeelDraft *draft, const KeelTypeDesc *owner, const Fields *fields) {
    for (size_t i = 1; i < fields->count; i++) {
        const Field *before = &fields->items[i - 1], *field = &fields->items[i];
        if (before->span.offset + before->span.size > field->span.offset) {
            KeelUse use = keel_use_of_field(owner, field->desc);
            return keel_draft_fail(draft, KEEL_ERROR_INVALID, &use, "overlaps the field '%s'",
                                   before->desc->name ? before->desc->name : "");
        }
    }
    return true;
}

bool keel_draft_plan_spans(KeelDraft *draft, KeelTypeDraft *structure) {
    KeelType *type = &structure->type;
    KeelTypeState *state = type->state;
    if (type->parent) {
        inherit_spans(state, keel_draft_view(type->parent)->state);
    }
    Fields fields = own_fields(structure);
    bool ok = check_overlaps(draft, structure->desc, &fields);
    for (size_t i = 0; i < fields.count; i++) {
        const Field *field = &fields.items[i];
        if (field->span.type) {
            plan_property(state, field->span, field->desc->flags);
        } else {
            plan_ignored_field(type, field->span, field->desc);
        }
    }
    keel_array_free(&fields);

    type->flags |= state->owned.count > 0 ? KEEL_TYPE_OWNS_MEMORY : 0;
    state->compares_as_bytes = is_all_bytes(&state->compared, type->size);
    state->hashes_as_bytes = is_all_bytes(&state->hashed, type->size);
    return ok;
}
