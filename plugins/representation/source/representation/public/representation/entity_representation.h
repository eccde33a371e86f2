/// Lets level of detail choose what stands for an entity: an actor, an instance or nothing.
#pragma once

#include <representation/actor.h>
#include <representation/lod.h>

KEEL_BEGIN_DECLARATIONS

/// What stands for an entity.
KEEL_ENUM()
typedef enum KeelRepresentationKind {
    KEEL_AS_NOTHING,
    /// One of the batch of its `KeelLook`.
    KEEL_AS_INSTANCE,
    KEEL_AS_LOW_ACTOR,
    KEEL_AS_HIGH_ACTOR,
} KeelRepresentationKind;

/// How an entity is represented now. It changes at the end of `post_physics`.
KEEL_STRUCT(fragment)
typedef struct KeelRepresentation {
    KeelLodState lod;
    /// It lags behind the level while the entity waits for an actor.
    KEEL_PROPERTY(readonly)
    KeelRepresentationKind kind;
} KeelRepresentation;

/// What a `KeelRepresentationTrait` has settled. Entities with equal settings share their budgets.
KEEL_STRUCT(shared_fragment)
typedef struct KeelRepresentationSettings {
    KeelLodRules lod;
    KeelRepresentationKind kinds[4];
    KeelActorConfig *high_actor, *low_actor;
} KeelRepresentationSettings;

/// Gives processors the subsystem through the entities that it represents.
KEEL_STRUCT(shared_fragment)
typedef struct KeelRepresentationAccess {
    KEEL_PROPERTY(readonly)
    KeelRepresentationSubsystem *subsystem;
} KeelRepresentationAccess;

/// Represents a config's entities by their level of detail. They need the position fragment.
KEEL_CLASS()
typedef struct KeelRepresentationTrait {
    KeelTrait base;
    KeelLodRules lod;
    /// For high, medium, low and off. An actor that is not given falls back to the next kind down.
    KEEL_PROPERTY(default = {KEEL_AS_HIGH_ACTOR, KEEL_AS_LOW_ACTOR, KEEL_AS_INSTANCE,
                             KEEL_AS_NOTHING})
    KeelRepresentationKind kinds[4];
    KeelActorConfig *high_actor, *low_actor;
} KeelRepresentationTrait;

KEEL_END_DECLARATIONS

#include <representation/entity_representation.gen.h>
