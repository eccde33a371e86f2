#include "scene.h"

KEEL_PROCESSOR(manual)
static void move(Position *position, const Velocity *velocity, const KeelFrame *frame) {
    advance(position, velocity, frame->delta);
}

static Scene scene;

static void start(size_t count) {
    scene = scene_start(1, count);
    scene_add_processor(&scene, "move");
    scene_populate_movers(&scene);
}

static void start_small(void) {
    start(10000);
}

static void start_large(void) {
    start(MILLION);
}

static void start_fragmented(size_t count) {
    scene = scene_start(1, count);
    scene_add_processor(&scene, "move");
    for (size_t i = 0; i < count; i++) {
        scene.entities[i] = scene_create_variant(&scene, i, i % FRAGMENTED_ARCHETYPES);
    }
}

static void start_fragmented_small(void) {
    start_fragmented(10000);
}

static void start_fragmented_large(void) {
    start_fragmented(MILLION);
}

static void run_small(void) {
    scene_step(&scene, SMALL_FRAMES);
}

static void run_large(void) {
    scene_step(&scene, LARGE_FRAMES);
}

static uint64_t checksum(void) {
    return scene_checksum(&scene);
}

BENCH_ROW(move_10k, .group = "spine", .peer_name = "plain arrays", .goal = 0.9,
          .operations = 10000.0 * SMALL_FRAMES,
          .keel = {.setup = start_small, .run = run_small, .checksum = checksum});

BENCH_ROW(move_1m, .group = "spine", .peer_name = "plain arrays", .goal = 0.95,
          .operations = MILLION * LARGE_FRAMES,
          .keel = {.setup = start_large, .run = run_large, .checksum = checksum});

BENCH_ROW(fragmented_10k, .group = "mass", .peer_name = "256 plain arrays", .goal = 0.6,
          .operations = 10000.0 * SMALL_FRAMES,
          .keel = {.setup = start_fragmented_small, .run = run_small, .checksum = checksum});

BENCH_ROW(fragmented_1m, .group = "mass", .peer_name = "256 plain arrays", .goal = 0.9,
          .operations = MILLION * LARGE_FRAMES,
          .keel = {.setup = start_fragmented_large, .run = run_large, .checksum = checksum});
