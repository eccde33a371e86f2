/// Lays types out in the order that they need, and defines pointers and containers on the way.
#include "reflect/draft.h"

enum {
    MAX_DEPTH = 128
};

/// Each definition keeps a value with its defaults.
#define MAX_FIXED_ARRAY_BYTES ((size_t)1 << 30)

static bool lay_out_by_kind(KeelDraft *draft, KeelTypeDraft *opened, const KeelUse *use) {
    if (!opened->desc) {
        return keel_draft_lay_out_spelled(draft, opened, use);
    }
    return opened->type.kind == KEEL_KIND_ENUM ? keel_draft_lay_out_enum(draft, opened)
                                               : keel_draft_lay_out_struct(draft, opened);
}

bool keel_draft_lay_out(KeelDraft *draft, const KeelType *type, const KeelUse *use) {
    KeelTypeEntry *entry = keel_type_entry(type);
    KeelTypeDraft *opened = entry->draft;
    if (opened ? opened->progress == KEEL_LAYOUT_DONE : type->kind != KEEL_KIND_UNDEFINED) {
        return true;
    }
    if (!opened && entry->spelling.kind == KEEL_KIND_UNDEFINED) {
        return keel_draft_fail(draft, KEEL_ERROR_NOT_FOUND, use,
                               "needs the type '%s', which is not registered; mark it, or depend "
                               "on the module that has it",
                               type->name);
    }
    if (opened && opened->progress == KEEL_LAYOUT_STARTED) {
        return keel_draft_fail(draft, KEEL_ERROR_CYCLE, use, "makes '%s' contain itself",
                               type->name);
    }
    if (draft->depth > MAX_DEPTH) {
        return keel_draft_fail(draft, KEEL_ERROR_LIMIT, use, "is past the nesting limit of %d",
                               MAX_DEPTH);
    }
    if (!opened) {
        opened = keel_draft_open_type(draft, entry);
    }
    opened->progress = KEEL_LAYOUT_STARTED;
    draft->depth++;
    bool ok = lay_out_by_kind(draft, opened, use);
    draft->depth--;
    opened->progress = KEEL_LAYOUT_DONE;
    return ok;
}

const KeelType *keel_draft_resolve(KeelDraft *draft, const char *spelling, const KeelUse *use) {
    const KeelTypeEntry *entry = keel_spelling_parse(spelling);
    if (!entry) {
        keel_draft_fail(draft, KEEL_ERROR_SYNTAX, use, "has the malformed type '%s'",
                        spelling ? spelling : "");
        return NULL;
    }
    return keel_draft_lay_out(draft, &entry->type, use) ? &entry->type : NULL;
}

static void set_layout(KeelType *type, KeelLayout layout) {
    type->size = layout.size;
    type->alignment = layout.alignment;
    type->defaults = keel_store_array(&type->state->store, 1, layout);
}

static bool lay_out_fixed_array(KeelDraft *draft, KeelType *type, const KeelUse *use) {
    if (!keel_draft_lay_out(draft, type->element, use)) {
        return false;
    }
    const KeelType *element = keel_draft_view(type->element);
    if (element->size > MAX_FIXED_ARRAY_BYTES / type->length) {
        return keel_draft_fail(draft, KEEL_ERROR_LIMIT, use,
                               "is past the limit of 1 GiB for a fixed array; use KEEL_ARRAY");
    }
    set_layout(type, (KeelLayout){element->size * type->length, element->alignment});
    type->flags = element->flags & KEEL_TYPE_OWNS_MEMORY;

    KeelTypeState *state = type->state;
    state->compares_as_bytes = element->state->compares_as_bytes;
    state->hashes_as_bytes = element->state->hashes_as_bytes;
    for (size_t offset = 0; offset < type->size; offset += element->size) {
        memcpy((char *)type->defaults + offset, element->defaults, element->size);
        for (size_t i = 0; i < element->state->ignored.count; i++) {
            KeelSpan span = element->state->ignored.items[i];
            span.offset += offset;
            keel_array_add(&state->ignored, span);
        }
    }
    return true;
}

bool keel_draft_lay_out_spelled(KeelDraft *draft, KeelTypeDraft *spelled, const KeelUse *use) {
    const KeelSpelling *spelling = &spelled->entry->spelling;
    KeelType *type = &spelled->type;
    type->kind = spelling->kind;
    type->element = spelling->element;
    type->key = spelling->key;
    type->length = spelling->length;
    switch (type->kind) {
    case KEEL_KIND_FIXED_ARRAY:
        return lay_out_fixed_array(draft, type, use);
    case KEEL_KIND_OBJECT_POINTER:
    case KEEL_KIND_TYPE_POINTER:
        set_layout(type, KEEL_LAYOUT(void *));
        type->flags = type->kind == KEEL_KIND_OBJECT_POINTER ? KEEL_TYPE_HOLDS_OBJECTS : 0;
        type->state->compares_as_bytes = true;
        return true;
    default:
        set_layout(type,
                   type->kind == KEEL_KIND_ARRAY ? KEEL_LAYOUT(KeelArray) : KEEL_LAYOUT(KeelMap));
        type->flags = KEEL_TYPE_OWNS_MEMORY;
        return true;
    }
}

static bool check_pointer_target(KeelDraft *draft, const KeelType *target, const KeelUse *use) {
    if (!keel_draft_lay_out(draft, target, use)) {
        return false;
    }
    return keel_draft_view(target)->kind == KEEL_KIND_CLASS ||
           keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                           "refers to '%s', which is not a class; hold it by value, or ignore it",
                           target->name);
}

static bool check_key(KeelDraft *draft, const KeelType *key, const KeelUse *use) {
    if (!keel_draft_check_value_type(draft, key, use)) {
        return false;
    }
    const KeelType *view = keel_draft_view(key);
    return view->state->compares_as_bytes || view->kind == KEEL_KIND_STRING ||
           view->kind == KEEL_KIND_WEAK_OBJECT ||
           keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                           "has keys of type '%s'; a key must be a KeelString, or have no padding "
                           "and own no memory",
                           key->name);
}

bool keel_draft_check_value_type(KeelDraft *draft, const KeelType *type, const KeelUse *use) {
    if (!keel_draft_lay_out(draft, type, use)) {
        return false;
    }
    const KeelType *view = keel_draft_view(type);
    switch (view->kind) {
    case KEEL_KIND_CLASS:
        return keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                               "holds the class '%s' by value; use a pointer", type->name);
    case KEEL_KIND_STRUCT:
        return !(view->flags & KEEL_TYPE_TAG) ||
               keel_draft_fail(draft, KEEL_ERROR_TYPE, use,
                               "holds the tag '%s', which has no value", type->name);
    case KEEL_KIND_OBJECT_POINTER:
    case KEEL_KIND_TYPE_POINTER:
        return !view->element || check_pointer_target(draft, view->element, use);
    default:
        return (!view->key || check_key(draft, view->key, use)) &&
               (!view->element || keel_draft_check_value_type(draft, view->element, use));
    }
}
