/// The work of `processors_100`: so little for each processor that only its upkeep counts.
#pragma once

#include "rows/marked/bodies.h"

enum {
    FIRST_NUDGE = 100,
    NUDGES = 100,
    NUDGED_ENTITIES = 10,
};

/// Each processor has its own `number`, so that no two are the same code.
KEEL_ALWAYS_INLINE void nudge(Position *position, const Velocity *velocity, int number) {
    advance(position, velocity, 1.0F / (float)number);
}
