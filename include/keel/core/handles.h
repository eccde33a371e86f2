/// Handles to things that higher layers own. They are plain values that reflection must know.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// Names an entity of one world. Once the entity is destroyed, it never names another.
/// The zeroed handle names nothing.
typedef struct KeelEntity {
    uint32_t index;
    uint32_t generation;
} KeelEntity;

/// The handle that names nothing.
#define KEEL_NO_ENTITY KEEL_LITERAL(KeelEntity, 0, 0)

/// Whether two handles are the same. Any thread.
KEEL_INLINE bool keel_entity_equal(KeelEntity a, KeelEntity b) {
    return a.index == b.index && a.generation == b.generation;
}

/// Where the weak handles of one object meet. Its heap owns it.
typedef struct KeelWeakSlot {
    void *object;
    uint64_t generation;
} KeelWeakSlot;

/// Refers to a managed object without keeping it alive; `keel_object_weak` makes one. The zeroed
/// handle refers to nothing. It must not be used after its engine is destroyed.
typedef struct KeelWeakObject {
    const KeelWeakSlot *slot;
    uint64_t generation;
} KeelWeakObject;

/// The object, or null if it is gone. Any thread, while no object is being destroyed.
KEEL_INLINE void *keel_weak_object_get(KeelWeakObject weak) {
    return weak.slot && weak.slot->generation == weak.generation ? weak.slot->object : NULL;
}

KEEL_END_DECLARATIONS
