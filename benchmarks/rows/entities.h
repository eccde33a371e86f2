/// What Keel and EnTT share in the rows that make, change, look up and destroy a million entities.
#pragma once

#include "rows/marked/bodies.h"

#include <keel/core/memory.h>
#include <keel/core/random.h>

static const Position spawn_position = {1, 2, 3};
static const Velocity spawn_velocity = {4, 5, 6};

/// Adding and then removing leaves nothing to sum. So between the two, each side counts the
/// entities that have the type, and looks at one in every `WITNESS_STRIDE`.
#define WITNESS_STRIDE 111111

/// What the mover of that index adds to a checksum. Swapping two movers' values changes the sum.
KEEL_INLINE uint64_t mover_bits(size_t index, const Position *position, const Velocity *velocity) {
    uint64_t velocity_bits =
        bits_of(velocity->x) + 3 * bits_of(velocity->y) + 5 * bits_of(velocity->z);
    return (index + 1) * (position_bits(position) + 7 * velocity_bits);
}

/// The numbers below a million, always in the same shuffled order. The caller frees them.
KEEL_INLINE uint32_t *shuffled_indices(void) {
    uint32_t *indices = KEEL_NEW_ARRAY(uint32_t, MILLION);
    KeelRandom generator = keel_random_seed(1);
    for (uint32_t i = 0; i < MILLION; i++) {
        uint32_t other = keel_random_below(&generator, i + 1);
        indices[i] = indices[other];
        indices[other] = i;
    }
    return indices;
}
