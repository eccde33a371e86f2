#include "fixture.h"

#include <stdlib.h>
#include <string.h>

KEEL_CLASS()
typedef struct Pet {
    KeelObject base;
    int32_t age;
    struct Pet *friend;
} Pet;

KEEL_STRUCT(fragment)
typedef struct Owner {
    bool kind; // Padding follows.
    Pet *pet;
    KEEL_PROPERTY(transient)
    int32_t cache;
} Owner;

KEEL_PROCESSOR(manual)
static void wander(Velocity *velocity, const Position *position, KeelRandom *random) {
    velocity->x = velocity->x * 0.9F + keel_random_range(random, -1, 1) - position->y * 0.013F;
    velocity->y = velocity->y * 0.9F + position->x * 0.017F;
}

KEEL_PROCESSOR(manual, after = wander)
static void drift(Position *position, const Velocity *velocity, const KeelFrame *frame) {
    position->x += velocity->x * frame->delta;
    position->y += velocity->y * frame->delta;
}

KEEL_PROCESSOR(manual, after = drift)
static void reshuffle(KeelEntity entity, const Position *position, KeelRandom *random,
                      KeelCommands *commands) {
    uint32_t roll = keel_random_below(random, 100);
    if (roll == 0) {
        keel_commands_destroy(commands, entity);
    } else if (roll == 1) {
        keel_commands_create(commands, KEEL_VALUE_AT(Position, position),
                             KEEL_VALUE(Velocity, .x = 1));
    } else if (roll < 5) {
        keel_commands_set(commands, entity, Squad, .morale = (int32_t)roll);
    }
}

static uint64_t simulate(uint32_t threads, KeelWorldDesc desc) {
    KeelWorld *world = start_world_with(threads, desc, "wander drift reshuffle");
    spawn_many(world, 20000, KEEL_VALUES(KEEL_VALUE(Position, 1, 2), KEEL_VALUE(Velocity, 0)));
    for (int i = 0; i < 10; i++) {
        keel_world_step(world);
    }
    return keel_world_hash(world);
}

TEST(one_hash_holds_for_any_threads_fusion_instruction_set_and_compiler) {
    const uint64_t pinned = UINT64_C(0x1962523774fe4c06);
    assert_int_equal(simulate(1, (KeelWorldDesc){.seed = 5}), pinned);
    assert_int_equal(simulate(2, (KeelWorldDesc){.seed = 5}), pinned);
    assert_int_equal(simulate(7, (KeelWorldDesc){.seed = 5, .unfused = true}), pinned);
    setenv("KEEL_SIMD", "baseline", 1);
    assert_int_equal(simulate(2, (KeelWorldDesc){.seed = 5}), pinned);
    unsetenv("KEEL_SIMD");
    assert_int_not_equal(simulate(1, (KeelWorldDesc){.seed = 6}), pinned);
}

TEST(the_hash_ignores_storage_order_padding_and_transient_fields) {
    KeelWorld *world = start_world("");
    KeelEntity *entities = spawn_many(world, 3, KEEL_VALUES(KEEL_DEFAULT_VALUE(Owner)));
    keel_entity_get(world, entities[0], Owner)->kind = true;
    uint64_t before = keel_world_hash(world);
    keel_entity_add(world, entities[0], Dead);
    keel_entity_remove(world, entities[0], Dead);
    Owner *owner = keel_entity_get(world, entities[1], Owner);
    owner->cache = 5;
    memset((char *)owner + 1, 0xff, 3);
    assert_int_equal(keel_world_hash(world), before);
}

static KEEL_SET(uint64_t) seen;

static void assert_new_hash(const KeelWorld *world) {
    assert_true(keel_set_add(&seen, keel_world_hash(world)));
}

TEST(the_hash_covers_tags_every_kind_of_fragment_subsystems_and_the_objects_reached) {
    KeelWorld *world = start_world("");
    assert_new_hash(world);
    KeelEntity entity = keel_entity_create(world);
    assert_new_hash(world);
    keel_entity_add(world, entity, Dead);
    assert_new_hash(world);
    for (int32_t i = 0; i < 2; i++) {
        keel_entity_set(world, entity, Health, i);
        assert_new_hash(world);
        keel_entity_set(world, entity, Bounds, i);
        assert_new_hash(world);
        keel_entity_set(world, entity, Squad, .morale = i);
        assert_new_hash(world);
    }
    journal_of(world)->count = 1;
    assert_new_hash(world);

    Pet *pet = keel_object_new(world, Pet);
    pet->friend = keel_object_new(world, Pet);
    pet->friend->friend = pet;
    keel_entity_set(world, entity, Owner, .pet = pet);
    assert_new_hash(world);
    pet->friend->age = 3;
    assert_new_hash(world);
    pet->friend->friend = pet->friend;
    assert_new_hash(world);
    keel_set_free(&seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_hash_holds_for_any_threads_fusion_instruction_set_and_compiler),
        cmocka_unit_test(the_hash_ignores_storage_order_padding_and_transient_fields),
        cmocka_unit_test(
            the_hash_covers_tags_every_kind_of_fragment_subsystems_and_the_objects_reached),
    };
    return cmocka_run_group_tests(tests, NULL, end_fixture);
}
