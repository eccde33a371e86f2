/// The work of `alloc_churn`: over and over, a random one of 4,096 blocks is replaced.
#pragma once

#include "bench.h"

#include <keel/core/random.h>

enum {
    CHURN_LIVE_BLOCKS = 4096,
    CHURN_STEPS = 1 << 18,
};

typedef struct Churn {
    struct {
        uint16_t slot, size;
    } steps[CHURN_STEPS];
    uint32_t *blocks[CHURN_LIVE_BLOCKS];
} Churn;

KEEL_INLINE void churn_setup(Churn *churn, void *(*allocate)(size_t)) {
    KeelRandom random = keel_random_seed(1);
    for (uint32_t i = 0; i < CHURN_STEPS; i++) {
        churn->steps[i].slot = (uint16_t)keel_random_below(&random, CHURN_LIVE_BLOCKS);
        churn->steps[i].size = (uint16_t)keel_random_int(&random, 16, 256);
    }
    for (uint32_t i = 0; i < CHURN_LIVE_BLOCKS; i++) {
        churn->blocks[i] = allocate(churn->steps[i].size);
        *churn->blocks[i] = i;
    }
}

KEEL_ALWAYS_INLINE void churn_run(Churn *churn, void *(*allocate)(size_t),
                                  void (*release)(void *)) {
    for (uint32_t i = 0; i < CHURN_STEPS; i++) {
        uint32_t **block = &churn->blocks[churn->steps[i].slot];
        release(*block);
        *block = allocate(churn->steps[i].size);
        **block = i;
    }
}

KEEL_INLINE uint64_t churn_checksum(const Churn *churn) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < CHURN_LIVE_BLOCKS; i++) {
        sum = keel_hash_mix(sum, *churn->blocks[i]);
    }
    return sum;
}
