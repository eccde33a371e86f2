#include "object/heap_state.h"

#include <keel/core/memory.h>
#include <keel/object/heap.h>
#include <keel/reflect/register.h>

void *keel_heap_create(const KeelType *root_type) {
    KeelError error;
    KEEL_REQUIRE(keel_class_check_concrete(root_type, &error), "keel_heap_create: %s", error.cause);
    KeelHeap *heap = KEEL_NEW(KeelHeap);
    KeelBin *bin = keel_bins_select(&heap->bins, root_type);
    heap->root = keel_heap_place(heap, bin, NULL, root_type->defaults);
    return heap->root;
}

void keel_heap_destroy(void *root) {
    if (!root) {
        return;
    }
    KeelHeap *heap = keel_page_of(root)->heap;
    KEEL_REQUIRE(heap->root == root, "keel_heap_destroy: this %s is not the root of its heap",
                 keel_object_type(root)->name);
    keel_bins_free(&heap->bins);
    for (size_t i = 0; i < heap->weak_slots.count; i++) {
        keel_free(heap->weak_slots.values[i]);
    }
    keel_map_free(&heap->weak_slots);
    keel_map_free(&heap->assets);
    keel_set_free(&heap->admitted);
    keel_array_free(&heap->classes);
    keel_free(heap);
}

void keel_heap_admit(const void *any_object, const KeelRegistration *module) {
    KeelHeap *heap = keel_heap_of(any_object, __func__);
    keel_set_add(&heap->admitted, module);
}

bool keel_heap_admits(const void *any_object, const KeelRegistration *module) {
    KeelHeap *heap = keel_heap_of(any_object, __func__);
    return !module || !module->loadable || keel_set_contains(&heap->admitted, module);
}

KeelWeakObject keel_object_weak(const void *object) {
    if (!object) {
        return (KeelWeakObject){0};
    }
    KeelHeap *heap = keel_page_of(object)->heap;
    KeelWeakSlot **slot = keel_map_find_or_add(&heap->weak_slots, object);
    if (!*slot) {
        *slot = KEEL_NEW(KeelWeakSlot);
        **slot = (KeelWeakSlot){.object = (void *)object, .generation = 1};
    }
    return (KeelWeakObject){*slot, (*slot)->generation};
}
