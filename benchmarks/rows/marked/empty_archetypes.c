// The world is small, so that any cost of the empty archetypes shows.
#include "scene.h"

#define EMPTY_ARCHETYPES 10000
#define MOVERS 1000

static Scene littered, clean;

static Scene start(size_t empty_archetypes) {
    Scene scene = scene_start(1, MOVERS);
    scene_add_processor(&scene, "move");
    for (size_t i = 1; i <= empty_archetypes; i++) {
        scene_create_variant(&scene, i, i);
    }
    // The processor meets them before they are emptied.
    scene_step(&scene, 1);
    keel_batch_destroy(keel_query(scene.world, KEEL_WITH(Position)));
    scene_populate_movers(&scene);
    return scene;
}

static void start_littered(void) {
    littered = start(EMPTY_ARCHETYPES);
}

static void start_clean(void) {
    clean = start(0);
}

static void run_littered(void) {
    scene_step(&littered, SMALL_FRAMES);
}

static void run_clean(void) {
    scene_step(&clean, SMALL_FRAMES);
}

static uint64_t sum_littered(void) {
    return scene_checksum(&littered);
}

static uint64_t sum_clean(void) {
    return scene_checksum(&clean);
}

BENCH_ROW(empty_archetypes, .group = "scale", .peer_name = "Keel with none", .goal = 0.9,
          .operations = SMALL_FRAMES,
          .keel = {.setup = start_littered, .run = run_littered, .checksum = sum_littered});
BENCH_PEER(empty_archetypes, .setup = start_clean, .run = run_clean, .checksum = sum_clean);
