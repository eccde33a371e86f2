/// Translators: processors that take a `KeelActorLink`, and copy data in one direction.
///
///     KEEL_PROCESSOR(group = KeelFromActor, with = Animated)
///     KEEL_PROCESSOR(phase = frame_end, group = KeelToActor, with = Animated)
///
/// A frame goes: actors tick, `KeelFromActor`, the game's processors, the switches, `KeelToActor`.
/// So at each switch the entity has all that the actor had, and a new actor gets it before it
/// ticks.
#pragma once

#include <keel/mass/processor_class.h>

KEEL_BEGIN_DECLARATIONS

/// The entity's position, `KeelPose` and `KeelTint` go to its actor. `KeelRepresentationTrait`
/// supplies it.
KEEL_STRUCT(tag)
typedef struct KeelTransformToActor KeelTransformToActor;

/// The actor's transform goes to its entity's position and `KeelPose`.
KEEL_STRUCT(tag)
typedef struct KeelTransformFromActor KeelTransformFromActor;

/// The group for processors that move entities, which follows the translators from actors. Names in
/// lower case follow them anyway.
KEEL_CLASS(default.after = "KeelFromActor KeelSimulationDetail")
typedef struct KeelMovement {
    KeelCompositeProcessor base;
} KeelMovement;

KEEL_END_DECLARATIONS

#include <representation/translators.gen.h>
