#include "rows/entities.h"
#include "scene.h"

static Scene scene;
static KeelEntity *shuffled;
static uint64_t total;

static void start(void) {
    scene = scene_start(1, MILLION);
    scene_populate_movers(&scene);
    shuffled = KEEL_NEW_ARRAY(KeelEntity, MILLION);
    uint32_t *indices = shuffled_indices();
    for (size_t i = 0; i < MILLION; i++) {
        shuffled[i] = scene.entities[indices[i]];
    }
    keel_free(indices);
}

static void look_up(void) {
    const KeelLookup velocities = keel_lookup(scene.world, Velocity);
    const KeelEntity *entities = shuffled;
    uint64_t sum = 0;
    for (size_t i = 0; i < MILLION; i++) {
        sum += i * bits_of(keel_lookup_get(&velocities, entities[i], Velocity)->x);
    }
    total = sum;
}

static uint64_t checksum(void) {
    return total;
}

BENCH_ROW(random_get_1m, .group = "mass", .peer_name = "EnTT's cached storage", .goal = 0.8,
          .operations = MILLION, .keel = {.setup = start, .run = look_up, .checksum = checksum});
