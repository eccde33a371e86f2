/// Walks and rewrites a whole heap, for reloading, unloading and tools.
///
/// Call these on the heap's thread, between frames.
#pragma once

#include <keel/core/array.h>
#include <keel/object/object.h>

KEEL_BEGIN_DECLARATIONS

/// A list of objects. Free it with `keel_array_free`.
typedef KEEL_ARRAY(void *) KeelObjects;

/// The objects of class `type` or one derived from it, in an order that depends only on the heap's
/// history. It includes default objects, and destroyed ones until they are collected.
KEEL_API KeelObjects keel_heap_list_objects(const void *any_object, const KeelType *type);

/// Is shown a reference that is not null, and may change it. `holder` is null for a referencer's.
typedef void KeelHeapVisitor(void *context, void **reference, void *holder);

/// Visits the references in the properties of all those objects, and those that their hooks and the
/// referencers report. The visitor is bound by the same rules as a hook.
KEEL_API void keel_heap_visit_references(const void *any_object, KeelHeapVisitor *visitor,
                                         void *context);

/// An object whose class has changed its layout.
typedef struct KeelObjectReplacement {
    void *object;      ///< What its old fields owned has been freed, or moved into `value`.
    const void *value; ///< All its bytes in the new layout. The object takes over what they own.
} KeelObjectReplacement;

/// Gives objects their new layout, and sets each `object` to where it now lies. References, outers,
/// roots, assets, default objects, names and weak handles follow; no destroy hook runs.
///
/// End the sweep with `keel_heap_sweep` before the classes change. Call this right after they have,
/// with every listed object of those classes, and even if there are none. Reference hooks run while
/// it rewrites, so a hook must report a pointer before it reads through it.
KEEL_API void keel_heap_replace_objects(const void *any_object, KeelObjectReplacement *replacements,
                                        size_t count);

/// Destroys every object of exactly these classes, default objects and assets too, and collects.
KEEL_API void keel_heap_evict_classes(const void *any_object, KeelTypeList classes);

/// Readies the heap for a module's unloading: destroys every object of its classes, default objects
/// and assets too, and collects. It also undoes `keel_heap_admit`.
KEEL_API void keel_heap_evict(const void *any_object, const KeelRegistration *module);

KEEL_END_DECLARATIONS
