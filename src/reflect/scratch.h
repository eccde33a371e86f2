/// Room for one value of any type, on the stack if it is small.
#pragma once

#include <keel/core/memory.h>
#include <keel/reflect/type.h>

typedef struct KeelScratch {
    _Alignas(KEEL_DEFAULT_ALIGNMENT) char local[256];
    void *data;
} KeelScratch;

KEEL_INLINE void *keel_scratch_open(KeelScratch *scratch, const KeelType *type) {
    bool fits = type->size <= sizeof scratch->local && type->alignment <= KEEL_DEFAULT_ALIGNMENT;
    return scratch->data = fits ? scratch->local : keel_alloc_aligned(type->size, type->alignment);
}

KEEL_INLINE void keel_scratch_close(KeelScratch *scratch) {
    if (scratch->data != scratch->local) {
        keel_free(scratch->data);
    }
}
