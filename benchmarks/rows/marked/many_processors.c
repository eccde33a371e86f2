#include "rows/many_processors.h"
#include "scene.h"

#include <stdio.h>

static Scene scene;

static void start(void) {
    scene = scene_start(1, NUDGED_ENTITIES);
    for (int i = 0; i < NUDGES; i++) {
        char name[32];
        snprintf(name, sizeof name, "nudge_%d", FIRST_NUDGE + i);
        scene_add_processor(&scene, name);
    }
    scene_populate_movers(&scene);
}

static void run(void) {
    scene_step(&scene, SMALL_FRAMES);
}

static uint64_t checksum(void) {
    return scene_checksum(&scene);
}

BENCH_ROW(processors_100, .group = "mass", .peer_name = "EnTT groups", .goal = 1.5,
          .operations = NUDGES * SMALL_FRAMES,
          .keel = {.setup = start, .run = run, .checksum = checksum});
