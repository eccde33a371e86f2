// The rows that add and remove a fragment or a tag.
#include "rows/entities.h"
#include "scene.h"

KEEL_STRUCT(tag)
typedef struct Stunned Stunned;

static Scene scene;
static KeelQuery *movers, *shielded, *stunned;
static uint64_t witnessed;

KEEL_OBSERVER(add = Shield, manual)
static void witness_new_shield(const Shield *shield) {
    witnessed += bits_of(shield->value);
}

static void start(void) {
    scene = scene_start(1, MILLION);
    scene_populate_movers(&scene);
    movers = keel_query(scene.world, KEEL_WITH(Position), KEEL_WITH(Velocity));
    shielded = keel_query(scene.world, KEEL_WITH(Shield));
    stunned = keel_query(scene.world, KEEL_WITH(Stunned));
}

static void start_observed(void) {
    start();
    scene_add_processor(&scene, "witness_new_shield");
}

static void witness_shields(void) {
    const KeelWorld *world = scene.world;
    witnessed += keel_query_count(shielded);
    for (size_t i = 0; i < MILLION; i += WITNESS_STRIDE) {
        witnessed += bits_of(keel_entity_get(world, scene.entities[i], Shield)->value);
    }
}

static void change_one_by_one(void) {
    KeelWorld *world = scene.world;
    const KeelEntity *entities = scene.entities;
    for (size_t i = 0; i < MILLION; i++) {
        keel_entity_add(world, entities[i], Shield);
    }
    witness_shields();
    for (size_t i = 0; i < MILLION; i++) {
        keel_entity_remove(world, entities[i], Shield);
    }
}

static void change_by_commands(void) {
    const KeelEntity *entities = scene.entities;
    KeelCommands *commands = keel_world_commands(scene.world);
    for (size_t i = 0; i < MILLION; i++) {
        keel_commands_add(commands, entities[i], Shield);
    }
    keel_world_flush(scene.world);
    witness_shields();
    for (size_t i = 0; i < MILLION; i++) {
        keel_commands_remove(commands, entities[i], Shield);
    }
    keel_world_flush(scene.world);
}

static void add_by_query(void) {
    keel_batch_add(movers, Shield);
}

static void remove_by_query(void) {
    keel_batch_remove(shielded, Shield);
}

static void change_by_query(void) {
    add_by_query();
    witness_shields();
    remove_by_query();
}

static void tag_by_query(void) {
    keel_batch_add(movers, Stunned);
    witnessed += keel_query_count(stunned);
    for (size_t i = 0; i < MILLION; i += WITNESS_STRIDE) {
        witnessed += keel_entity_has(scene.world, scene.entities[i], Stunned);
    }
    keel_batch_remove(stunned, Stunned);
}

static uint64_t checksum(void) {
    const KeelWorld *world = scene.world;
    uint64_t sum = witnessed + 3 * keel_query_count(shielded) + 5 * keel_query_count(stunned);
    for (size_t i = 0; i < MILLION; i++) {
        sum += mover_bits(i, keel_entity_get(world, scene.entities[i], Position),
                          keel_entity_get(world, scene.entities[i], Velocity));
    }
    return sum;
}

BENCH_ROW(add_remove, .group = "mass", .peer_name = "EnTT with no group", .goal = 0.5,
          .operations = MILLION,
          .keel = {.setup = start, .run = change_one_by_one, .checksum = checksum});

BENCH_ROW(add_remove_deferred, .group = "mass", .peer_name = "EnTT, immediate", .goal = 0.7,
          .operations = MILLION,
          .keel = {.setup = start, .run = change_by_commands, .checksum = checksum});

BENCH_ROW(add_remove_batch, .group = "mass", .peer_name = "EnTT insert and clear", .goal = 1.2,
          .operations = MILLION,
          .keel = {.setup = start, .run = change_by_query, .checksum = checksum});

BENCH_ROW(tag_batch, .group = "mass", .peer_name = "EnTT insert and clear", .goal = 10,
          .operations = MILLION,
          .keel = {.setup = start, .run = tag_by_query, .checksum = checksum});

BENCH_ROW(observed_add_batch, .group = "mass", .peer_name = "EnTT insert", .goal = 1,
          .operations = MILLION,
          .keel = {.setup = start_observed,
                   .prepare = remove_by_query,
                   .run = add_by_query,
                   .checksum = checksum});
