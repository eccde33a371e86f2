/// Actors: objects in a world, with a transform and components, that tick and draw themselves.
///
/// Call these on the engine's thread, outside processors and observers, unless one says otherwise.
#pragma once

#include <keel/mass/config.h>
#include <representation/canvas.h>

KEEL_BEGIN_DECLARATIONS

/// A part of an actor, which is its outer.
KEEL_CLASS(abstract)
typedef struct KeelActorComponent {
    KeelObject base;
} KeelActorComponent;

/// An object in a world. Use it as it is, with components, or derive a class.
KEEL_CLASS()
typedef struct KeelActor {
    KeelObject base;
    KeelTransform transform;
    /// Its entity's `KeelTint`, for the components that want it.
    KEEL_PROPERTY(default = {255, 255, 255, 255})
    KeelColor tint;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(KeelActorComponent *) components;
    /// The entity that it stands for, if any.
    KEEL_PROPERTY(readonly)
    KeelEntity entity;
    /// False while it waits in a pool.
    KEEL_PROPERTY(readonly)
    bool enabled;
    /// Its place among the subsystem's `actors`.
    KEEL_PROPERTY(hidden)
    uint32_t slot;
} KeelActor;

/// A kind of actor, written as content.
KEEL_CLASS()
typedef struct KeelActorConfig {
    KeelAsset base;
    /// What each actor of the kind starts as, whether it is new or comes from the pool.
    KEEL_PROPERTY(instanced)
    KeelActor *actor;
} KeelActorConfig;

/// An entity has this for as long as it has an actor. Translators take it.
KEEL_STRUCT(fragment)
typedef struct KeelActorLink {
    KEEL_PROPERTY(readonly)
    KeelActor *actor;
    /// The pool that it goes back to; null for an agent.
    KEEL_PROPERTY(readonly)
    KeelActorConfig *config;
} KeelActorLink;

/// The entity was made for its actor, and ends with it.
KEEL_STRUCT(tag)
typedef struct KeelActorAgent KeelActorAgent;

/// The disabled actors of one kind.
KEEL_STRUCT()
typedef struct KeelActorPool {
    KeelActorConfig *config;
    KEEL_ARRAY(KeelActor *) actors;
} KeelActorPool;

/// Owns a world's actors, and ticks them as each frame starts.
KEEL_CLASS()
typedef struct KeelRepresentationSubsystem {
    KeelWorldSubsystem base;
    /// How many actors level of detail may make in one frame; 0 for any. Pooled ones do not count.
    KEEL_PROPERTY(default = 64, min = 0)
    int32_t new_actors_per_frame;
    /// Those that are enabled, oldest first. One may be null or invalid until the next frame.
    KEEL_PROPERTY(readonly)
    KEEL_ARRAY(KeelActor *) actors;
    KEEL_PROPERTY(readonly)
    KEEL_ARRAY(KeelActorPool) pools;
    KEEL_PROPERTY(transient, hidden)
    int32_t made_this_frame;
    KEEL_PROPERTY(ignore)
    struct KeelQuery *links;
} KeelRepresentationSubsystem;

/// Called when the actor enters the world, new or from a pool, before any translator has run.
/// After a load or a restored snapshot, `keel_object_post_load` is called in its place.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_actor_enable(KeelActor *actor);

/// Called when it leaves. That may be inside an observer, so it must change no entity.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_actor_disable(KeelActor *actor);

/// Called as each frame starts, before its processors. Unless overridden, it ticks the components.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_actor_tick(KeelActor *actor, const KeelFrame *frame);

/// Draws it at `at`, its transform between two frames. Unless overridden, it draws the components.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_actor_draw(const KeelActor *actor, KeelCanvas *canvas, const KeelTransform *at);

/// A component's part of `keel_actor_tick`.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_actor_component_tick(KeelActorComponent *component, const KeelFrame *frame);

/// A component's part of `keel_actor_draw`.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_actor_component_draw(const KeelActorComponent *component, KeelCanvas *canvas,
                                        const KeelTransform *at);

/// Makes an actor that stands for no entity, as a copy of `model`: a config's `actor`, or a class's
/// default object. The world owns it until `keel_actor_destroy`.
KEEL_API KeelActor *keel_actor_spawn(KeelWorld *world, const KeelActor *model, KeelPoint position);

/// Ends the actor at once, and its entity if it is an agent. Any other entity gets a new actor.
/// Null or an invalid actor does nothing.
KEEL_API void keel_actor_destroy(KeelActor *actor);

/// Makes an entity from `config` at the actor's position, and links the two. If the actor has an
/// entity already, or is not enabled, it panics.
KEEL_API KeelEntity keel_actor_register_agent(KeelActor *actor, const KeelEntityConfig *config);

/// The entity's actor, or null. A processor must name `KeelActorLink` in `reads`.
KEEL_API KeelActor *keel_entity_actor(const KeelWorld *world, KeelEntity entity);

/// Makes a component that the actor owns. A pooled actor that has gained one is not used again.
KEEL_API void *keel_actor_add_component_type(KeelActor *actor, const KeelType *type);

/// Makes a `T` that the actor owns.
#define keel_actor_add_component(actor, T) ((T *)keel_actor_add_component_type(actor, KEEL_TYPE(T)))

/// The actor's first component of that class, or null. Any thread.
KEEL_API void *keel_actor_component_type(const KeelActor *actor, const KeelType *type);

/// The actor's first `T`, or null.
#define keel_actor_component(actor, T) ((T *)keel_actor_component_type(actor, KEEL_TYPE(T)))

/// The actor that a component belongs to. Any thread.
KEEL_INLINE KeelActor *keel_actor_of(const void *component) {
    return (KeelActor *)keel_object_outer(component);
}

KEEL_END_DECLARATIONS

#include <representation/actor.gen.h>
