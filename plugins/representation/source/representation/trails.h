// Remembers where each entity was drawn, to place it between two frames. Being no fragment, it
// costs a headless run nothing and leaves the hash alone.
#pragma once

#include <keel/core/array.h>
#include <keel/core/handles.h>
#include <keel/mass/position.h>

typedef struct Trail {
    uint32_t generation;
    uint32_t frame; ///< The low bits of the frame of `last`.
    KeelPoint last;
    KeelPoint stride; ///< How far it moved in a frame, on its way to `last`.
} Trail;

typedef struct KeelTrails {
    KEEL_ARRAY(Trail) by_slot;
} KeelTrails;

/// After more frames than a tick can have, an entity was hidden and its trail is cold.
#define TRAIL_FRAMES 16

/// Notes that the entity is at `now` in `frame`, and gives where it was `lag` of a frame earlier.
static inline KeelPoint trail_follow(KeelTrails *trails, KeelEntity entity, KeelPoint now,
                                     uint32_t frame, float lag) {
    if (KEEL_UNLIKELY(entity.index >= trails->by_slot.count)) {
        keel_array_resize(&trails->by_slot, 2 * (size_t)entity.index + 1);
    }
    Trail *trail = &trails->by_slot.items[entity.index];
    uint32_t frames = frame - trail->frame;
    if (trail->generation != entity.generation || frames > TRAIL_FRAMES) {
        *trail = (Trail){.generation = entity.generation, .frame = frame, .last = now};
    } else if (frames > 0) {
        float share = 1 / (float)frames;
        trail->stride =
            (KeelPoint){(now.x - trail->last.x) * share, (now.y - trail->last.y) * share,
                        (now.z - trail->last.z) * share};
        trail->frame = frame;
        trail->last = now;
    }
    return (KeelPoint){now.x - trail->stride.x * lag, now.y - trail->stride.y * lag,
                       now.z - trail->stride.z * lag};
}
