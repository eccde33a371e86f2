// Where actors come from and go back to.
#pragma once

#include <representation/actor.h>

/// A disabled actor like the config's, from its pool or new. Null if this frame may make no more.
KeelActor *actor_pool_take(KeelRepresentationSubsystem *subsystem, KeelActorConfig *config);

/// Keeps a disabled actor for later.
void actor_pool_put(KeelRepresentationSubsystem *subsystem, KeelActorConfig *config,
                    KeelActor *actor);
