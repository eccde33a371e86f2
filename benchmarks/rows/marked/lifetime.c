// The rows that make and destroy entities, and weigh them.
#include "rows/entities.h"
#include "scene.h"

#include <string.h>

static Scene scene;
static KeelQuery *movers;
static size_t count_before;

static void start(void) {
    scene = scene_start(1, MILLION);
    movers = keel_query(scene.world, KEEL_WITH(Position), KEEL_WITH(Velocity));
    // The handles are the game's memory, so they are resident before Keel's is weighed.
    memset(scene.entities, 0xFF, MILLION * sizeof(KeelEntity));
}

static void spawn_one_by_one(void) {
    KeelWorld *world = scene.world;
    KeelEntity *entities = scene.entities;
    for (size_t i = 0; i < MILLION; i++) {
        entities[i] = keel_entity_create(world, KEEL_VALUE_AT(Position, &spawn_position),
                                         KEEL_VALUE_AT(Velocity, &spawn_velocity));
    }
}

static void spawn_at_once(void) {
    keel_entity_spawn_many(scene.world, NULL,
                           KEEL_VALUES(KEEL_VALUE_AT(Position, &spawn_position),
                                       KEEL_VALUE_AT(Velocity, &spawn_velocity)),
                           MILLION, scene.entities);
}

static void destroy_one_by_one(void) {
    KeelWorld *world = scene.world;
    const KeelEntity *entities = scene.entities;
    for (size_t i = 0; i < MILLION; i++) {
        keel_entity_destroy(world, entities[i]);
    }
}

static void destroy_at_once(void) {
    keel_batch_destroy(movers);
}

static void start_full(void) {
    start();
    spawn_at_once();
}

static void refill(void) {
    spawn_at_once();
    count_before = keel_entity_count(scene.world);
}

static uint64_t checksum(void) {
    const KeelWorld *world = scene.world;
    uint64_t sum = count_before + 3 * keel_entity_count(world) + 5 * keel_query_count(movers);
    for (size_t i = 0; i < MILLION; i++) {
        KeelEntity entity = scene.entities[i];
        if (keel_entity_alive(world, entity)) {
            sum += mover_bits(i, keel_entity_get(world, entity, Position),
                              keel_entity_get(world, entity, Velocity));
        }
    }
    return sum;
}

BENCH_ROW(spawn_single, .group = "mass", .peer_name = "EnTT", .goal = 1.5, .operations = MILLION,
          .keel = {.setup = start_full,
                   .prepare = destroy_at_once,
                   .run = spawn_one_by_one,
                   .checksum = checksum});

BENCH_ROW(spawn_batch, .group = "mass", .peer_name = "EnTT create and insert", .goal = 6,
          .operations = MILLION,
          .keel = {.setup = start_full,
                   .prepare = destroy_at_once,
                   .run = spawn_at_once,
                   .checksum = checksum});

BENCH_ROW(destroy_single, .group = "mass", .peer_name = "EnTT", .goal = 2, .operations = MILLION,
          .keel = {
              .setup = start, .prepare = refill, .run = destroy_one_by_one, .checksum = checksum});

BENCH_ROW(destroy_batch, .group = "mass", .peer_name = "EnTT clear", .goal = 3,
          .operations = MILLION,
          .keel = {
              .setup = start, .prepare = refill, .run = destroy_at_once, .checksum = checksum});

BENCH_ROW(bytes_per_entity, .group = "mass", .peer_name = "EnTT", .goal = 1.1,
          .operations = MILLION, .unit = "bytes", .once = true,
          .keel = {.setup = start,
                   .prepare = bench_note_resident,
                   .run = spawn_at_once,
                   .checksum = checksum,
                   .figure = bench_resident_growth});
