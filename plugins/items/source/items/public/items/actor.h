/// Lets effects and commands treat objects and entities alike.
#pragma once

#include <keel/mass/world.h>

KEEL_BEGIN_DECLARATIONS

/// An object or an entity. Zeroed, it is nobody.
KEEL_STRUCT()
typedef struct KeelItemActor {
    /// The object, or the entity's world.
    KeelObject *object;
    KeelEntity entity;
} KeelItemActor;

/// An object as an actor.
KEEL_INLINE KeelItemActor keel_item_actor(void *object) {
    return KEEL_LITERAL(KeelItemActor, (KeelObject *)object, {0, 0});
}

/// An entity as an actor.
KEEL_INLINE KeelItemActor keel_item_actor_entity(KeelWorld *world, KeelEntity entity) {
    return KEEL_LITERAL(KeelItemActor, (KeelObject *)world, entity);
}

/// Whether both are the same object or entity. Any thread.
KEEL_INLINE bool keel_item_actor_equal(KeelItemActor a, KeelItemActor b) {
    return a.object == b.object && keel_entity_equal(a.entity, b.entity);
}

/// The entity's fragment of that type, or the object's first field of it. Null if it has none, or
/// is gone. Threads and lifetime are as for `keel_entity_get`.
KEEL_API const void *keel_item_actor_get_type(KeelItemActor actor, const KeelType *type);

/// `keel_item_actor_get(actor, KeelVitals)->health`
#define keel_item_actor_get(actor, T) ((const T *)keel_item_actor_get_type(actor, KEEL_TYPE(T)))

KEEL_END_DECLARATIONS

#include <items/actor.gen.h>
