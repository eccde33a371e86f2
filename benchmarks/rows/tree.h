/// The villager of the StateTree rows: what both sides do in its eight states.
#pragma once

#include "bench.h"

#include <string.h>

#define VILLAGERS 100000
#define VILLAGE_FRAMES 20
#define VILLAGE_FRAME_SECONDS (1.0 / 64)

/// Enough for the villagers to have drifted into all their states.
#define VILLAGE_WARM_UP_FRAMES 300

/// A worker goes to eat once its urge is above this.
#define URGE_LIMIT 8

/// Each villager works at its own pace, from 0.5 to 1.5.
KEEL_INLINE float pace_of(size_t index) {
    return 0.5F + (float)((uint32_t)index * 2654435761U >> 22) / 1024;
}

KEEL_INLINE float urge_of(float hunger, float fatigue) {
    return hunger + fatigue * 0.5F;
}

KEEL_INLINE uint64_t villager_bits(float hunger, float fatigue, float goods, float distance) {
    uint32_t bits[4];
    memcpy(bits, (float[]){hunger, fatigue, goods, distance}, sizeof bits);
    return (uint64_t)bits[0] + bits[1] * 3ULL + bits[2] * 5ULL + bits[3] * 7ULL;
}
