/// How objects end: the two destroy hooks, and destruction on request.
#pragma once

#include "object/heap_state.h"

/// Whether the class overrides either hook at this moment.
bool keel_class_has_destroy_hooks(const KeelType *type);

/// Lists among the mortals the objects whose class has gained a hook since they were made, as it
/// can when a module is loaded or reloaded.
void keel_heap_find_new_mortals(KeelHeap *heap);

/// `keel_object_destroy`, for any object but the heap's root.
void keel_heap_condemn(KeelHeap *heap, void *object);

/// Begins the destruction of the dead mortals.
void keel_heap_begin_dead(KeelHeap *heap);

/// Finishes up to `limit` of those that have begun, and gives their number.
size_t keel_heap_finish_dead(KeelHeap *heap, size_t limit);

/// Begins and finishes all the mortals, for the end of the heap.
void keel_heap_end_all(KeelHeap *heap);
