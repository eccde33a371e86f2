/// What a heap keeps beside its objects.
#pragma once

#include "object/page.h"

#include <keel/core/map.h>
#include <keel/core/set.h>
#include <keel/object/object.h>

/// What a heap knows of a class. Zeroed until the class is first used there.
typedef struct KeelHeapClass {
    void *default_object;
    KeelBin *bin;
} KeelHeapClass;

typedef struct KeelAssetKey {
    uint32_t family; ///< Its `KeelType.id`.
    KeelName id;
} KeelAssetKey;

struct KeelHeap {
    KEEL_ARRAY(KeelHeapClass) classes; ///< By `KeelType.id`.
    void *root;
    KEEL_MAP(const void *, KeelWeakSlot *) weak_slots;
    KEEL_MAP(KeelAssetKey, struct KeelAsset *) assets;
    KEEL_SET(const KeelRegistration *) admitted;
    KeelBins bins;
};

/// The heap of an object. A null one panics in the name of `call`.
KEEL_ALWAYS_INLINE KeelHeap *keel_heap_of(const void *object, const char *call) {
    KEEL_REQUIRE(object, "%s: it needs an object of the heap, not null", call);
    return keel_page_of(object)->heap;
}

/// Makes the class's default object, and its ancestors' if they have none.
KeelHeapClass keel_heap_add_class(KeelHeap *heap, const KeelType *type);

KEEL_ALWAYS_INLINE KeelHeapClass keel_heap_class(KeelHeap *heap, const KeelType *type) {
    bool is_known = type->id < heap->classes.count && heap->classes.items[type->id].bin;
    return KEEL_LIKELY(is_known) ? heap->classes.items[type->id] : keel_heap_add_class(heap, type);
}

/// Makes an object with the class and properties of `original`, sharing its instanced objects.
void *keel_heap_place(KeelHeap *heap, KeelBin *bin, void *outer, const void *original);

/// Whether objects of the type, which may be null, can be made. If not, it fills `error`.
bool keel_class_check_concrete(const KeelType *type, KeelError *error);
