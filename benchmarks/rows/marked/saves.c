#include "rows/saves.h"

#include "rows/entities.h"
#include "scene.h"

static Scene source, target;
static KeelString bytes;
static KeelSnapshot *snapshot;

static void populate(size_t count) {
    source = scene_start(1, count);
    scene_populate_movers(&source);
}

static uint64_t sum_of_movers(const KeelWorld *world) {
    uint64_t sum = 0;
    for (size_t i = 0; i < source.count; i++) {
        sum += mover_bits(i, keel_entity_get(world, source.entities[i], Position),
                          keel_entity_get(world, source.entities[i], Velocity));
    }
    return sum;
}

static void save_as(const char *path) {
    KeelError error;
    const KeelSaveDesc desc = {.path = path, .bytes = &bytes, .uncompressed = true};
    KEEL_REQUIRE(keel_world_save_with(source.world, &desc, &error), "%s", error.cause);
}

static void start_saving(void) {
    populate(MILLION);
}

static void save(void) {
    save_as(NULL);
}

static void start_loading(void) {
    populate(MILLION);
    save();
}

static void renew_target(void) {
    scene_end(&target);
    target = scene_start(1, 0);
}

static void load(void) {
    KeelError error;
    KEEL_REQUIRE(keel_world_load_with(target.world, &(KeelLoadDesc){.bytes = &bytes}, &error), "%s",
                 error.cause);
}

static uint64_t sum_of_loaded(void) {
    return sum_of_movers(target.world);
}

static uint64_t sum_of_saved(void) {
    renew_target();
    load();
    return sum_of_loaded();
}

BENCH_ROW(save_1m, .group = "saves", .peer_name = "EnTT snapshot", .goal = 1.5,
          .operations = MILLION,
          .keel = {.setup = start_saving, .run = save, .checksum = sum_of_saved});

BENCH_ROW(load_1m, .group = "saves", .peer_name = "EnTT snapshot", .goal = 3.0,
          .operations = MILLION,
          .keel = {.setup = start_loading,
                   .prepare = renew_target,
                   .run = load,
                   .checksum = sum_of_loaded});

const KeelString *saves_json(void) {
    if (!source.engine) {
        populate(MILLION);
        save_as("movers.json");
    }
    return &bytes;
}

static void start_json(void) {
    saves_json();
}

static uint64_t count_and_sum_speeds(void) {
    uint64_t sum = keel_entity_count(target.world);
    for (size_t i = 0; i < source.count; i++) {
        sum += bits_of(keel_entity_get(target.world, source.entities[i], Velocity)->x);
    }
    return sum;
}

BENCH_ROW(json_load_1m, .group = "saves", .peer_name = "jansson, parsing alone", .goal = 1.5,
          .operations = MILLION,
          .keel = {.setup = start_json,
                   .prepare = renew_target,
                   .run = load,
                   .checksum = count_and_sum_speeds});

static void start_rolling_back(void) {
    populate(ROLLBACK_ENTITIES);
    snapshot = keel_snapshot_take(source.world);
}

static void roll_back(void) {
    for (size_t i = 0; i < ROLLBACKS; i++) {
        keel_snapshot_retake(snapshot, source.world);
        keel_entity_get(source.world, source.entities[i], Position)->x = 1;
        keel_snapshot_restore(snapshot, source.world, NULL);
    }
}

static uint64_t sum_of_restored(void) {
    return sum_of_movers(source.world);
}

BENCH_ROW(rollback_100k, .group = "saves", .peer_name = "memcpy both ways", .goal = 0.5,
          .operations = ROLLBACK_ENTITIES * ROLLBACKS,
          .keel = {.setup = start_rolling_back, .run = roll_back, .checksum = sum_of_restored});
