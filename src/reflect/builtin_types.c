#include "reflect/registry.h"

#include <keel/core/gameplay_tag.h>
#include <keel/core/handles.h>
#include <keel/core/memory.h>
#include <keel/core/text.h>
#include <keel/reflect/any.h>

typedef struct Builtin {
    const char *name;
    KeelLayout layout;
    KeelTypeKind kind;
    uint32_t flags;
} Builtin;

#define BUILTIN(T, kind, flags)                                                                    \
    { #T, {sizeof(T), KEEL_ALIGNOF(T) }, kind, flags }

static const Builtin builtins[] = {
    BUILTIN(bool, KEEL_KIND_BOOL, 0),
    BUILTIN(int8_t, KEEL_KIND_INT8, 0),
    BUILTIN(int16_t, KEEL_KIND_INT16, 0),
    BUILTIN(int32_t, KEEL_KIND_INT32, 0),
    BUILTIN(int64_t, KEEL_KIND_INT64, 0),
    BUILTIN(uint8_t, KEEL_KIND_UINT8, 0),
    BUILTIN(uint16_t, KEEL_KIND_UINT16, 0),
    BUILTIN(uint32_t, KEEL_KIND_UINT32, 0),
    BUILTIN(uint64_t, KEEL_KIND_UINT64, 0),
    BUILTIN(float, KEEL_KIND_FLOAT, 0),
    BUILTIN(double, KEEL_KIND_DOUBLE, 0),
    BUILTIN(KeelString, KEEL_KIND_STRING, KEEL_TYPE_OWNS_MEMORY),
    BUILTIN(KeelName, KEEL_KIND_NAME, 0),
    BUILTIN(KeelText, KEEL_KIND_TEXT, KEEL_TYPE_OWNS_MEMORY),
    BUILTIN(KeelGameplayTag, KEEL_KIND_GAMEPLAY_TAG, 0),
    BUILTIN(KeelEntity, KEEL_KIND_ENTITY, KEEL_TYPE_HOLDS_ENTITIES),
    BUILTIN(KeelWeakObject, KEEL_KIND_WEAK_OBJECT, KEEL_TYPE_HOLDS_WEAK_OBJECTS),
    BUILTIN(KeelAny, KEEL_KIND_ANY, KEEL_TYPE_OWNS_MEMORY | KEEL_TYPE_HOLDINGS),
};

static void define(const Builtin *builtin) {
    KeelType *type = &keel_registry_type(builtin->name, (KeelSpelling){0})->type;
    KeelTypeKind kind = builtin->kind;
    type->kind = kind;
    type->flags = builtin->flags;
    type->size = builtin->layout.size;
    type->alignment = builtin->layout.alignment;

    KeelTypeState *state = type->state = KEEL_NEW(KeelTypeState);
    type->defaults = keel_store_array(&state->store, 1, builtin->layout);
    state->hashes_as_bytes = kind <= KEEL_KIND_DOUBLE || kind == KEEL_KIND_ENTITY;
    state->compares_as_bytes =
        state->hashes_as_bytes || kind == KEEL_KIND_NAME || kind == KEEL_KIND_GAMEPLAY_TAG;
    state->holds_instanced = kind == KEEL_KIND_ANY;
}

void keel_builtin_types_define(void) {
    for (size_t i = 0; i < KEEL_COUNT(builtins); i++) {
        define(&builtins[i]);
    }
}
