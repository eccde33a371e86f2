/// Gives a struct or a class its ancestry and its properties.
#include "reflect/draft.h"
#include "reflect/number.h"

enum {
    MAX_FRAGMENT_BYTES = 64 * 1024,
    MAX_ALIGNMENT = 16 * 1024,
};

static bool check_size(KeelDraft *draft, const KeelTypeDesc *desc, const KeelUse *use) {
    if (desc->flags & KEEL_TYPE_TAG) {
        return (desc->size == 0 && desc->property_count == 0) ||
               keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                               "is a tag, so it can have neither a size nor fields");
    }
    if (desc->size == 0 || __builtin_popcountll(desc->alignment) != 1 ||
        desc->size % desc->alignment != 0) {
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                               "has size %zu and alignment %zu; take them from sizeof and alignof",
                               desc->size, desc->alignment);
    }
    if (desc->alignment > MAX_ALIGNMENT) {
        return keel_draft_fail(draft, KEEL_ERROR_LIMIT, use,
                               "is past the alignment limit of 16 KiB");
    }
    bool is_fragment =
        desc->flags & (KEEL_TYPE_FRAGMENT | KEEL_TYPE_CHUNK_FRAGMENT | KEEL_TYPE_SHARED_FRAGMENT);
    return !is_fragment || desc->size <= MAX_FRAGMENT_BYTES ||
           keel_draft_fail(draft, KEEL_ERROR_LIMIT, use,
                           "has %zu bytes, past the limit of 64 KiB for a fragment", desc->size);
}

static bool set_parent(KeelDraft *draft, KeelType *type, const char *name, const KeelUse *use) {
    type->parent = keel_draft_resolve(draft, name, use);
    if (!type->parent) {
        return false;
    }
    const KeelType *parent = keel_draft_view(type->parent);
    if (parent->kind != KEEL_KIND_CLASS) {
        return keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                               "derives from '%s', which is not a class", name);
    }
    if (parent->size > type->size || parent->alignment > type->alignment) {
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                               "cannot hold its base '%s', which must be its first member", name);
    }
    type->depth = parent->depth + 1;
    return true;
}

static bool set_ancestry(KeelDraft *draft, KeelTypeDraft *structure, const KeelUse *use) {
    KeelType *type = &structure->type;
    const char *parent = structure->desc->parent;
    if (type->kind == KEEL_KIND_STRUCT) {
        return !parent || keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                                          "has a parent, which only a class can have");
    }
    if (!parent && (strcmp(type->name, "KeelObject") != 0 || type->size < sizeof(void *))) {
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                               "is a class, so it needs a base such as KeelObject");
    }
    if (parent && !set_parent(draft, type, parent, use)) {
        return false;
    }
    const KeelType **lineage =
        KEEL_STORE_NEW(&type->state->store, const KeelType *, type->depth + 1);
    for (uint32_t depth = 0; depth < type->depth; depth++) {
        lineage[depth] = keel_draft_view(type->parent)->lineage[depth];
    }
    lineage[type->depth] = &structure->entry->type;
    type->lineage = lineage;
    return true;
}

static bool check_place(KeelDraft *draft, const KeelType *owner, size_t offset, KeelLayout layout,
                        const KeelUse *use) {
    size_t start = owner->parent ? keel_draft_view(owner->parent)->size : 0;
    if (offset < start || offset > owner->size || layout.size > owner->size - offset) {
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                               "has %zu bytes at offset %zu, outside the type's own %zu to %zu",
                               layout.size, offset, start, owner->size);
    }
    return (offset % layout.alignment == 0 && layout.alignment <= owner->alignment) ||
           keel_draft_fail(draft, KEEL_ERROR_INVALID, use,
                           "is not aligned to %zu bytes; a packed struct cannot be reflected",
                           layout.alignment);
}

/// A delegate holds no value of the type, so that need not be laid out, or even be registered yet.
static const KeelType *signature_type(const char *spelling) {
    const KeelTypeEntry *entry = spelling ? keel_spelling_parse(spelling) : NULL;
    return entry ? &entry->type : NULL;
}

static bool add_property(KeelDraft *draft, KeelTypeDraft *structure, const KeelPropertyDesc *field,
                         const KeelUse *use) {
    KeelType *owner = &structure->type;
    if (!keel_spelling_is_identifier(field->name)) {
        return keel_draft_fail(draft, KEEL_ERROR_INVALID, use, "needs a C identifier as its name");
    }
    const KeelType *type = keel_draft_resolve(draft, field->type, use);
    if (!type) {
        return false;
    }
    const KeelType *view = keel_draft_view(type);
    if (field->size != 0 && field->size != view->size) {
        return keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                               "has %zu bytes, but the registered '%s' has %zu; rebuild the module",
                               field->size, type->name, view->size);
    }
    if (!check_place(draft, owner, field->offset, (KeelLayout){view->size, view->alignment}, use)) {
        return false;
    }
    KeelProperty *property = (KeelProperty *)&owner->properties[owner->property_count++];
    *property = (KeelProperty){
        .name = keel_store_text(&owner->state->store, field->name),
        .type = type,
        .offset = field->offset,
        .flags = field->flags,
        .owner = &structure->entry->type,
        .notes = keel_store_notes(&owner->state->store, &field->notes),
        .event = signature_type(field->event),
        .result = signature_type(field->result),
    };
    const KeelProperty *first =
        keel_member_table_add(&owner->state->members, property->name, property);
    return !first || keel_draft_fail_twice(draft, use, first->owner->name, first->notes.place);
}

/// The number that a field is, or holds in arrays; or null.
static const KeelType *bounded_number(const KeelType *type) {
    const KeelSpelling *spelling = &keel_type_entry(type)->spelling;
    if (spelling->kind == KEEL_KIND_FIXED_ARRAY || spelling->kind == KEEL_KIND_ARRAY) {
        return bounded_number(spelling->element);
    }
    return keel_type_is_number(type) ? type : NULL;
}

static const void *store_bound(KeelStore *store, const KeelType *number, const void *bound) {
    return bound ? memcpy(KEEL_STORE_NEW(store, uint64_t, 1), bound, number->size) : NULL;
}

static bool set_bounds(KeelDraft *draft, KeelType *owner, const KeelPropertyDesc *field,
                       const KeelUse *use) {
    if (!field->minimum && !field->maximum) {
        return true;
    }
    KeelProperty *property = (KeelProperty *)&owner->properties[owner->property_count - 1];
    const KeelType *number = bounded_number(property->type);
    if (!number) {
        return keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                               "has min or max, which only numbers and their arrays take");
    }
    property->minimum = store_bound(&owner->state->store, number, field->minimum);
    property->maximum = store_bound(&owner->state->store, number, field->maximum);
    return !field->minimum || !field->maximum ||
           keel_number_is_at_most(number, property->minimum, property->maximum) ||
           keel_draft_fail(draft, KEEL_ERROR_RANGE, use, "has a min that is above its max");
}

static void inherit_properties(KeelType *type, size_t own_count) {
    const KeelType *parent = type->parent ? keel_draft_view(type->parent) : NULL;
    size_t inherited = parent ? parent->property_count : 0;
    KeelTypeState *state = type->state;
    KeelProperty *properties = KEEL_STORE_NEW(&state->store, KeelProperty, inherited + own_count);
    state->members = keel_member_table(&state->store, inherited + own_count);
    for (size_t i = 0; i < inherited; i++) {
        properties[i] = parent->properties[i];
        keel_member_table_add(&state->members, properties[i].name, &properties[i]);
    }
    type->properties = properties;
    type->property_count = inherited;
}

static bool add_field(KeelDraft *draft, KeelTypeDraft *structure, const KeelPropertyDesc *field) {
    KeelUse use = keel_use_of_field(structure->desc, field);
    KeelType *owner = &structure->type;
    if (!field->type) {
        return check_place(draft, owner, field->offset, (KeelLayout){field->size, 1}, &use);
    }
    return add_property(draft, structure, field, &use) && set_bounds(draft, owner, field, &use);
}

bool keel_draft_lay_out_struct(KeelDraft *draft, KeelTypeDraft *structure) {
    const KeelTypeDesc *desc = structure->desc;
    KeelUse use = keel_use_of_type(desc);
    structure->type.size = desc->size;
    structure->type.alignment = desc->size ? desc->alignment : 1;
    if (!check_size(draft, desc, &use) || !set_ancestry(draft, structure, &use)) {
        return false;
    }
    inherit_properties(&structure->type, desc->property_count);
    for (size_t i = 0; i < desc->property_count; i++) {
        if (!add_field(draft, structure, &desc->properties[i])) {
            return false;
        }
    }
    return keel_draft_plan_spans(draft, structure) && keel_draft_fill_defaults(draft, structure);
}

static bool is_or_lists_objects(const KeelType *type) {
    const KeelSpelling *spelling = &keel_type_entry(type)->spelling;
    return spelling->kind == KEEL_KIND_OBJECT_POINTER ||
           (spelling->element && is_or_lists_objects(spelling->element)) ||
           (spelling->key && is_or_lists_objects(spelling->key));
}

bool keel_draft_check_properties(KeelDraft *draft, KeelTypeDraft *structure) {
    KeelType *type = &structure->type;
    type->flags |= type->state->ignored.count > 0 ? KEEL_TYPE_HOLDS_UNSAVED : 0;
    for (size_t i = 0; i < type->property_count; i++) {
        const KeelProperty *property = &type->properties[i];
        KeelPlace place = property->notes.place.file ? property->notes.place : type->notes.place;
        KeelUse use = {"field", property->name, property->owner->name, place};
        if (!keel_draft_check_value_type(draft, property->type, &use)) {
            return false;
        }
        bool instanced = property->flags & KEEL_PROPERTY_INSTANCED;
        if (instanced && !is_or_lists_objects(property->type)) {
            return keel_draft_fail(draft, KEEL_ERROR_TYPE, &use,
                                   "is instanced, but is no object pointer or container of them");
        }
        type->state->holds_instanced |= instanced;
        type->flags |= property->flags & KEEL_PROPERTY_TRANSIENT ? KEEL_TYPE_HOLDS_UNSAVED : 0;
    }
    return true;
}
