/// The loop that the plain arrays of every row are moved with.
#pragma once

#include "rows/marked/bodies.h"

static KEEL_NO_INLINE void move(Position *restrict positions, const Velocity *restrict velocities,
                                size_t count, float delta) {
    for (size_t i = 0; i < count; i++) {
        advance(&positions[i], &velocities[i], delta);
    }
}
