/// The work of `name_lookup`: texts of 1,000 existing names are looked up in a random order.
#pragma once

#include "bench.h"

#include <keel/core/random.h>

#include <stdio.h>

enum {
    NAME_COUNT = 1000,
    NAME_LOOKUPS = 1 << 17,
};

typedef struct NameWork {
    char texts[NAME_COUNT][32];
    uint32_t ids[NAME_COUNT]; ///< What each text gave when it was first registered.
    uint16_t order[NAME_LOOKUPS];
    uint64_t matches;
} NameWork;

KEEL_INLINE void name_work_setup(NameWork *work, uint32_t (*look_up)(const char *)) {
    static const char *const stems[] = {"Health", "MaxWalkSpeed", "Item.Weapon.Sword", "Door"};
    for (uint32_t i = 0; i < NAME_COUNT; i++) {
        snprintf(work->texts[i], sizeof work->texts[i], "%s_%u", stems[i % KEEL_COUNT(stems)], i);
        work->ids[i] = look_up(work->texts[i]);
    }
    KeelRandom random = keel_random_seed(1);
    for (uint32_t i = 0; i < NAME_LOOKUPS; i++) {
        work->order[i] = (uint16_t)keel_random_below(&random, NAME_COUNT);
    }
}

KEEL_ALWAYS_INLINE void name_work_run(NameWork *work, uint32_t (*look_up)(const char *)) {
    uint64_t matches = 0;
    for (uint32_t i = 0; i < NAME_LOOKUPS; i++) {
        matches += look_up(work->texts[work->order[i]]) == work->ids[work->order[i]];
    }
    work->matches = matches;
}
