/// All that a world is made of.
#pragma once

#include "mass/command_buffer.h"
#include "mass/schedule.h"
#include "mass/spawn.h"

/// What the world is in the middle of. Entities can be changed directly only while it is idle.
typedef enum Activity {
    ACTIVITY_IDLE,
    ACTIVITY_STARTING,
    ACTIVITY_PROCESSING,
    ACTIVITY_OBSERVING,
} Activity;

typedef struct KeelWorldState {
    Storage storage;
    Activity activity;
    bool stepping; ///< A frame, `input` or `present` is under way.
    bool playing;
    bool ended; ///< Its entities have ended, and observers run no more.
    Recipes recipes;

    /// Observers write into `reactions` while the round before is applied from the other buffer.
    KeelCommands *reactions;
    KeelCommands reaction_buffers[2];
    const Step *last_reactor;
    uint64_t observer_calls; ///< Since the last frame ended.

    KeelCommands *workers; ///< A buffer for each thread.
    uint32_t worker_count;
    Segments segments;

    Schedule *schedule;
    Functions added;
    KeelFrame frame;
    KeelWorldDesc desc;
    KeelSubsystemCollection subsystems;
} World;

KEEL_NO_RETURN void keel_world_refuse(const KeelWorld *world, const char *call);

/// The state of a world that exists; otherwise it panics in the name of `call`.
KEEL_ALWAYS_INLINE World *keel_world_state(const KeelWorld *world, const char *call) {
    if (KEEL_UNLIKELY(!world || !world->state)) {
        keel_world_refuse(world, call);
    }
    return world->state;
}

/// The same, for a call that changes entities directly.
KEEL_ALWAYS_INLINE World *keel_world_idle_state(const KeelWorld *world, const char *call) {
    World *state = keel_world_state(world, call);
    if (KEEL_UNLIKELY(state->activity != ACTIVITY_IDLE)) {
        keel_world_refuse(world, call);
    }
    return state;
}

/// Tells this frame's random streams and provisional handles from those of all others.
KEEL_INLINE uint64_t keel_world_frame_key(const World *world) {
    return keel_hash_mix(keel_hash_mix(0, world->desc.seed), world->frame.number);
}
