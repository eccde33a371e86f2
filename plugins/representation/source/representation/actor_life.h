// Brings actors into a world and takes them out.
#pragma once

#include <representation/actor.h>

/// Enables an actor of the subsystem, which then ticks and draws.
void actor_enter(KeelRepresentationSubsystem *subsystem, KeelActor *actor);

/// Parts an entity's actor from it. One from a pool goes back there, and an agent's stays.
void actor_release(KeelRepresentationSubsystem *subsystem, KeelActorLink link);
