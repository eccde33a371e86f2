/// Makes objects, from their class's defaults or from one another.
#include "object/heap_state.h"
#include "reflect/bytes.h"
#include "reflect/state.h"

KEEL_ALWAYS_INLINE void *place(KeelHeap *heap, KeelBin *bin, void *outer, const void *original) {
    const KeelType *type = keel_object_type(original);
    char *object = keel_bin_allocate(bin, heap, type);
    keel_object_header(object)->outer = outer;
    if (type->flags & KEEL_TYPE_OWNS_MEMORY) {
        keel_value_copy(type, object, original);
    } else {
        keel_bytes_move(object, original, type->size);
    }
    const KeelSpans *ignored = &type->state->ignored;
    for (size_t i = 0; i < ignored->count; i++) {
        memset(object + ignored->items[i].offset, 0, ignored->items[i].size);
    }
    return object;
}

void *keel_heap_place(KeelHeap *heap, KeelBin *bin, void *outer, const void *original) {
    return place(heap, bin, outer, original);
}

/// Each original has one clone, so objects that own each other in a circle come to an end.
typedef struct Cloning {
    KeelHeap *heap;
    void *owner; ///< The clone whose properties are being visited.
    KEEL_MAP(const void *, void *) clones;
} Cloning;

static void clone_if_instanced(void *context, void *reference, const KeelType *type,
                               const KeelProperty *property) {
    (void)type;
    Cloning *cloning = context;
    void **pointer = reference;
    if (!*pointer || !(property->flags & KEEL_PROPERTY_INSTANCED)) {
        return;
    }
    void **clone = keel_map_find_or_add(&cloning->clones, *pointer);
    if (!*clone) {
        KeelBin *bin = keel_bins_select(&cloning->heap->bins, keel_object_type(*pointer));
        *clone = keel_heap_place(cloning->heap, bin, cloning->owner, *pointer);
    }
    *pointer = *clone;
}

static KEEL_NO_INLINE void clone_instanced(KeelHeap *heap, void *object, const void *original) {
    Cloning cloning = {.heap = heap};
    keel_map_add(&cloning.clones, original, object);
    // The map keeps the order of adding, so it is also the list of work to do.
    for (size_t i = 0; i < cloning.clones.count; i++) {
        cloning.owner = cloning.clones.values[i];
        keel_value_visit(keel_object_type(cloning.owner), cloning.owner, KEEL_TYPE_HOLDS_OBJECTS,
                         clone_if_instanced, &cloning);
    }
    keel_map_free(&cloning.clones);
}

KEEL_ALWAYS_INLINE void *make(KeelHeap *heap, KeelBin *bin, void *outer, const void *original) {
    void *object = place(heap, bin, outer, original);
    if (KEEL_UNLIKELY(keel_object_type(original)->state->holds_instanced)) {
        clone_instanced(heap, object, original);
    }
    return object;
}

static bool is_concrete(const KeelType *type) {
    return type && type->kind == KEEL_KIND_CLASS && !(type->flags & KEEL_TYPE_ABSTRACT);
}

bool keel_class_check_concrete(const KeelType *type, KeelError *error) {
    if (!type || type->kind == KEEL_KIND_UNDEFINED) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND, "the class %s is not registered",
                         type ? type->name : "asked for");
    }
    if (type->kind != KEEL_KIND_CLASS) {
        return keel_fail(error, KEEL_ERROR_TYPE, "%s is not a class", type->name);
    }
    return is_concrete(type) ||
           keel_fail(error, KEEL_ERROR_INVALID, "%s is abstract; make a class derived from it",
                     type->name);
}

static KEEL_NO_INLINE KEEL_NO_RETURN void panic_not_concrete(const KeelType *type) {
    KeelError error;
    keel_class_check_concrete(type, &error);
    keel_panic("keel_object_new: %s", error.cause);
}

void *keel_object_new_or_panic(void *outer, const KeelType *type) {
    if (KEEL_UNLIKELY(!is_concrete(type))) {
        panic_not_concrete(type);
    }
    KeelHeap *heap = keel_heap_of(outer, "keel_object_new");
    KeelHeapClass known = keel_heap_class(heap, type);
    return make(heap, known.bin, outer, known.default_object);
}

void *keel_object_new_type(void *outer, const KeelType *type, KeelError *error) {
    return keel_class_check_concrete(type, error) ? keel_object_new_or_panic(outer, type) : NULL;
}

void *keel_object_clone(void *outer, const void *original) {
    KEEL_REQUIRE(original, "keel_object_clone: the original is null");
    const KeelType *type = keel_object_type(original);
    KEEL_REQUIRE(is_concrete(type), "keel_object_clone: %s is abstract", type->name);
    KeelHeap *heap = keel_heap_of(outer, __func__);
    return make(heap, keel_bins_select(&heap->bins, type), outer, original);
}

void *keel_object_outer(const void *object) {
    return keel_object_header(object)->outer;
}

void *keel_object_enclosing_type(const void *object, const KeelType *type) {
    while (object && !keel_object_is_type(object, type)) {
        object = keel_object_outer(object);
    }
    return (void *)object;
}

KeelValue keel_object_get(const void *object, const char *property) {
    const KeelProperty *found = keel_type_find_property(keel_object_type(object), property);
    return found ? keel_property_get(found, object) : KEEL_NO_VALUE;
}
