/// Garbage collection: what keeps an object alive, and how it ends.
///
/// The roots are a heap's root object, its default objects and assets, the root set and the
/// referencers. C variables are not, so collect only where none is needed afterwards. Call
/// everything here on the heap's thread.
#pragma once

#include <keel/core/string.h>
#include <keel/core/tasks.h>
#include <keel/object/references.h>

KEEL_BEGIN_DECLARATIONS

/// Frees every object that no root reaches: `keel_heap_mark`, and then all the sweeping.
KEEL_API void keel_heap_collect(const void *any_object, KeelTasks *tasks);

/// The part of a collection that cannot be spread over frames. It finishes the sweep before, finds
/// the unreachable objects, clears their weak handles and calls their `keel_object_begin_destroy`.
/// `tasks`, which may be null, shares the marking of a large heap.
KEEL_API void keel_heap_mark(const void *any_object, KeelTasks *tasks);

/// Finishes and frees about `objects` of those that marking found, and tells whether any are left.
/// 0 means a frame's share, which ends any sweep in about 16 calls; `SIZE_MAX` means all. With none
/// left it costs a test.
KEEL_API bool keel_heap_sweep(const void *any_object, size_t objects);

/// A heap's figures.
typedef struct KeelHeapStats {
    size_t objects;       ///< Those not yet found unreachable, default objects included.
    size_t unswept;       ///< Those found unreachable and not yet freed.
    size_t bytes;         ///< Of its pages, without what strings and containers own.
    uint64_t collections; ///< How often it has been marked.
} KeelHeapStats;

/// The figures at this moment.
KEEL_API KeelHeapStats keel_heap_stats(const void *any_object);

/// Puts the object in the root set. Calls count up, so each needs its `keel_object_remove_root`.
KEEL_API void keel_object_add_root(const void *object);

/// Undoes one `keel_object_add_root`. False if the object was not in the root set.
KEEL_API bool keel_object_remove_root(const void *object);

/// Makes the object invalid at once: weak handles give null, and it leaves the root set. The next
/// collection frees it and sets the references to it to null; its inner objects that are still
/// reachable move to its outer.
///
/// Null or an invalid object does nothing. A heap's root, a default object or an asset panics.
KEEL_API void keel_object_destroy(void *object);

/// False for null, after `keel_object_destroy`, and for the objects that a collection is ending.
/// Any thread may call it between collections.
KEEL_API bool keel_object_is_valid(const void *object);

/// Called once, when a collection finds the object unreachable or its heap is destroyed; newer
/// objects go first. Let go of other objects here, and never store a pointer to an ending one.
/// Default objects get neither this call nor the next.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_object_begin_destroy(KeelObject *object);

/// Called once, after all the objects of that collection have begun and before any is freed; maybe
/// some frames later. Free what ignored fields own here, and touch no other object.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_object_finish_destroy(KeelObject *object);

/// A shortest chain of references from a root to the object, a line for each, such as
/// `Chest.slots[2].item -> Sword`. Empty if the next collection would free it. The caller frees it.
KEEL_API KeelString keel_object_why_alive(const void *object);

KEEL_END_DECLARATIONS

#include <keel/object/collector.gen.h>
