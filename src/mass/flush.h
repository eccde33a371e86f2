/// Applies recorded commands.
#pragma once

#include "mass/world_state.h"

/// Applies what the processors of a phase recorded, in the order of one thread.
void keel_flush_workers(World *world, uint64_t salt);

/// Applies what observers recorded, and what that sets off, in rounds.
void keel_flush_reactions(World *world);

/// Applies the world's own commands.
void keel_flush_deferred(World *world);

/// Follows each change that may have had observers.
KEEL_ALWAYS_INLINE void keel_flush_any_reactions(World *world) {
    if (KEEL_UNLIKELY(world->reactions.open.targets.count > 0)) {
        keel_flush_reactions(world);
    }
}
