/// The work of `map_lookup`: each of a million scattered keys is found once, in a random order.
#pragma once

#include "bench.h"

#include <keel/core/random.h>

enum {
    MAP_KEY_COUNT = 1000000
};

/// Adds the pairs, none of whose values is 0, and leaves their keys shuffled in `keys`.
KEEL_INLINE void map_work_setup(uint32_t *keys, void (*add)(uint32_t key, uint32_t value)) {
    KeelRandom random = keel_random_seed(1);
    for (uint32_t i = 0; i < MAP_KEY_COUNT; i++) {
        uint32_t key = keel_random_uint32(&random), place = keel_random_below(&random, i + 1);
        add(key, i + 1);
        keys[i] = keys[place];
        keys[place] = key;
    }
}
