#include "object/destruction.h"

#include "object/hooks.h"

#include <keel/object/asset.h>
#include <keel/object/collector.h>

bool keel_class_has_destroy_hooks(const KeelType *type) {
    return keel_class_has_hook(type, "keel_object_begin_destroy") ||
           keel_class_has_hook(type, "keel_object_finish_destroy");
}

static void list_as_mortals(KeelHeap *heap, const void *default_object) {
    const KeelType *type = keel_object_type(default_object);
    KeelObjects objects = keel_heap_list_objects(heap->root, type);
    for (size_t i = 0; i < objects.count; i++) {
        if (objects.items[i] != default_object && keel_object_type(objects.items[i]) == type) {
            keel_array_add(&heap->mortals, objects.items[i]);
        }
    }
    keel_array_free(&objects);
}

void keel_heap_find_new_mortals(KeelHeap *heap) {
    for (size_t i = 0; i < heap->classes.count; i++) {
        KeelHeapClass *known = &heap->classes.items[i];
        if (known->default_object && !known->has_destroy_hooks &&
            keel_class_has_destroy_hooks(keel_object_type(known->default_object))) {
            known->has_destroy_hooks = true;
            keel_heap_close_shortcuts(heap);
            list_as_mortals(heap, known->default_object);
        }
    }
}

bool keel_object_is_valid(const void *object) {
    if (!object || keel_object_is_destroyed(object)) {
        return false;
    }
    // While it is marking, the heap does not yet know which objects are dead.
    const KeelHeap *heap = keel_page_of(object)->heap;
    return heap->is_tracing || !keel_heap_is_dead(heap, object);
}

void keel_heap_condemn(KeelHeap *heap, void *object) {
    *keel_header_of(object) |= KEEL_HEADER_DESTROYED;
    keel_weak_table_clear(&heap->weak, object);
    keel_map_remove(&heap->root_set, object);
}

/// What the object is to its heap, if the heap cannot do without it; else null.
static const char *permanent_role(KeelHeap *heap, const void *object) {
    const KeelType *type = keel_object_type(object);
    if (object == heap->root) {
        return "the root of its heap";
    }
    if (object == keel_heap_class(heap, type).default_object) {
        return "a default object";
    }
    const KeelType *family = keel_asset_family(type);
    if (!family) {
        return NULL;
    }
    KeelAssetKey key = {family->id, ((const KeelAsset *)object)->id};
    KeelAsset *const *asset = keel_map_find(&heap->assets, key);
    return asset && *asset == object ? "an asset" : NULL;
}

void keel_object_destroy(void *object) {
    if (!keel_object_is_valid(object)) {
        return;
    }
    KeelHeap *heap = keel_heap_to_change(object, __func__);
    const char *role = permanent_role(heap, object);
    KEEL_REQUIRE(!role, "keel_object_destroy: this %s is %s, which lasts as long as the heap",
                 keel_object_type(object)->name, role);
    keel_heap_condemn(heap, object);
}

static void begin_unfinished(KeelHeap *heap) {
    heap->is_ending = true;
    for (size_t i = heap->unfinished.count; i-- > 0;) {
        keel_object_begin_destroy(heap->unfinished.items[i]);
    }
    heap->is_ending = false;
}

void keel_heap_begin_dead(KeelHeap *heap) {
    size_t kept = 0;
    for (size_t i = 0; i < heap->mortals.count; i++) {
        void *object = heap->mortals.items[i];
        if (keel_heap_is_dead(heap, object)) {
            keel_array_add(&heap->unfinished, object);
        } else {
            heap->mortals.items[kept++] = object;
        }
    }
    heap->mortals.count = kept;
    begin_unfinished(heap);
}

size_t keel_heap_finish_dead(KeelHeap *heap, size_t limit) {
    size_t count = 0;
    heap->is_ending = true;
    for (; count < limit && heap->unfinished.count > 0; count++) {
        keel_object_finish_destroy(keel_array_pop(&heap->unfinished));
    }
    heap->is_ending = false;
    return count;
}

void keel_heap_end_all(KeelHeap *heap) {
    keel_heap_find_new_mortals(heap);
    // The hooks may make more.
    while (heap->mortals.count > 0) {
        for (size_t i = 0; i < heap->mortals.count; i++) {
            keel_weak_table_clear(&heap->weak, heap->mortals.items[i]);
        }
        keel_array_append(&heap->unfinished, heap->mortals.items, heap->mortals.count);
        keel_array_clear(&heap->mortals);
        begin_unfinished(heap);
        keel_heap_finish_dead(heap, SIZE_MAX);
    }
}
