#include "rows/map_lookup.h"

#include <keel/core/map.h>

static KEEL_MAP(uint32_t, uint32_t) map;
static uint32_t keys[MAP_KEY_COUNT];
static uint64_t total;

static void add(uint32_t key, uint32_t value) {
    keel_map_add(&map, key, value);
}

static void setup(void) {
    map_work_setup(keys, add);
}

static void run(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < MAP_KEY_COUNT; i++) {
        const uint32_t *value = keel_map_find(&map, keys[i]);
        sum += value ? *value : 0;
    }
    total = sum;
}

static uint64_t checksum(void) {
    return total;
}

BENCH_ROW(map_lookup, .group = "spine", .peer_name = "GHashTable", .goal = 1.5,
          .operations = MAP_KEY_COUNT, .keel = {.setup = setup, .run = run, .checksum = checksum});
