/// Builds and checks definitions beside the published ones, then publishes all of them or none.
///
/// Definitions refer to each other by their permanent addresses, so code that builds one reads
/// another through `keel_draft_view`. All here needs the registry's lock.
#pragma once

#include "reflect/registry.h"

typedef enum KeelLayoutProgress {
    KEEL_LAYOUT_WAITING,
    KEEL_LAYOUT_STARTED,
    KEEL_LAYOUT_DONE,
} KeelLayoutProgress;

typedef struct KeelTypeDraft {
    KeelType type;
    KeelTypeEntry *entry;
    const KeelTypeDesc *desc; ///< Null for a pointer or a container.
    KeelLayoutProgress progress;
} KeelTypeDraft;

typedef struct KeelFunctionDraft {
    KeelFunction function;
    KeelFunctionEntry *entry;
    const KeelFunctionDesc *desc;
} KeelFunctionDraft;

/// Set `registration` and `error`, and leave the rest zero.
typedef struct KeelDraft {
    const KeelRegistration *registration; ///< Null if it defines only pointers and containers.
    KeelError *error;
    KEEL_ARRAY(KeelTypeDraft *) types;
    KEEL_ARRAY(const KeelTypeDesc *) repeats; ///< Foreign types that were declared before.
    KEEL_ARRAY(KeelFunctionDraft *) functions;
    size_t depth; ///< How many layouts are waiting for one another.
} KeelDraft;

/// Who uses a type, for messages: `<what> '<name>' of '<owner>'`.
typedef struct KeelUse {
    const char *what, *name, *owner;
    KeelPlace place;
} KeelUse;

/// Builds all that the files declare. Either way, the draft must then be published or discarded.
bool keel_draft_build(KeelDraft *draft, const KeelDeclarations *const *files, size_t file_count);
void keel_draft_publish(KeelDraft *draft);
void keel_draft_discard(KeelDraft *draft);

/// Defines a pointer or a container, if all that it names is defined and may be used so.
void keel_draft_settle_spelled(KeelTypeEntry *entry);

/// The definition that `type` will have once the draft is published.
KEEL_INLINE const KeelType *keel_draft_view(const KeelType *type) {
    const KeelTypeDraft *draft = keel_type_entry(type)->draft;
    return draft ? &draft->type : type;
}

/// `keel_type_is_a`, as it will answer then.
KEEL_INLINE bool keel_draft_is_a(const KeelType *type, const KeelType *base) {
    const KeelType *view = keel_draft_view(type);
    uint32_t depth = keel_draft_view(base)->depth;
    return type == base || (view->depth > depth && view->lineage[depth] == base);
}

/// Fails with a message that starts with the use.
bool keel_draft_fail(KeelDraft *draft, KeelErrorCode code, const KeelUse *use, const char *format,
                     ...) KEEL_PRINTF(4, 5);

/// Fails because `use` repeats what stands at `first`.
bool keel_draft_fail_twice(KeelDraft *draft, const KeelUse *use, const char *owner,
                           KeelPlace first);

/// Starts an empty definition.
KeelTypeDraft *keel_draft_open_type(KeelDraft *draft, KeelTypeEntry *entry);

/// Gives the type its size and defaults, after all that it holds by value.
bool keel_draft_lay_out(KeelDraft *draft, const KeelType *type, const KeelUse *use);

/// The type with that spelling, laid out; null on failure.
const KeelType *keel_draft_resolve(KeelDraft *draft, const char *spelling, const KeelUse *use);

/// Checks that a field may have this type. Call it once all named types are laid out.
bool keel_draft_check_value_type(KeelDraft *draft, const KeelType *type, const KeelUse *use);

bool keel_draft_lay_out_spelled(KeelDraft *draft, KeelTypeDraft *spelled, const KeelUse *use);
bool keel_draft_lay_out_enum(KeelDraft *draft, KeelTypeDraft *enumeration);
bool keel_draft_lay_out_struct(KeelDraft *draft, KeelTypeDraft *structure);

/// The parts of laying out a struct or a class, once it has its properties.
bool keel_draft_plan_spans(KeelDraft *draft, KeelTypeDraft *structure);
bool keel_draft_fill_defaults(KeelDraft *draft, KeelTypeDraft *structure);

/// Checks what a struct's properties hold, once all named types are laid out.
bool keel_draft_check_properties(KeelDraft *draft, KeelTypeDraft *structure);

bool keel_draft_add_function(KeelDraft *draft, const KeelFunctionDesc *desc);
/// Checks a function against its class and its virtual, once all functions are added.
bool keel_draft_link_function(KeelDraft *draft, KeelFunctionDraft *function);

KEEL_INLINE KeelUse keel_use_of_type(const KeelTypeDesc *desc) {
    return (KeelUse){"type", desc->name, NULL, desc->notes.place};
}

KEEL_INLINE KeelUse keel_use_of_field(const KeelTypeDesc *owner, const KeelPropertyDesc *field) {
    KeelPlace place = field->notes.place.file ? field->notes.place : owner->notes.place;
    return (KeelUse){"field", field->name, owner->name, place};
}
