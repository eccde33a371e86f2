#include "fixture.h"

KEEL_CLASS()
typedef struct Pet {
    KeelObject base;
} Pet;

KEEL_STRUCT(fragment)
typedef struct Owner {
    KEEL_ARRAY(Pet *) pets;
} Owner;

KEEL_STRUCT(chunk_fragment)
typedef struct Kennel {
    Pet *pet;
} Kennel;

KEEL_STRUCT(shared_fragment)
typedef struct Mascot {
    Pet *pet;
} Mascot;

KEEL_CLASS()
typedef struct Feeder {
    KeelProcessor base;
    Pet *favourite;
} Feeder;

static KeelWeakObject pets[7];

static Pet *new_pet(KeelWorld *world, size_t index) {
    Pet *pet = keel_object_new(world, Pet);
    pets[index] = keel_object_weak(pet);
    return pet;
}

static size_t count_survivors(void) {
    keel_heap_collect(fixture_heap(), NULL);
    size_t count = 0;
    for (size_t i = 0; i < KEEL_COUNT(pets); i++) {
        count += keel_weak_object_get(pets[i]) != NULL;
    }
    return count;
}

TEST(fragments_of_every_kind_commands_and_processors_keep_their_objects_alive) {
    KeelWorld *world = start_world("");
    keel_object_add_root(world);
    KeelEntity *owners = spawn_many(world, 3000, KEEL_VALUES(KEEL_DEFAULT_VALUE(Owner)));
    keel_array_add(&keel_entity_get(world, owners[2999], Owner)->pets, new_pet(world, 0));
    keel_entity_create(world, KEEL_VALUE(Kennel, new_pet(world, 1)));
    keel_entity_create(world, KEEL_VALUE(Mascot, new_pet(world, 2)));
    keel_commands_set(keel_world_commands(world), owners[0], Kennel, new_pet(world, 3));
    keel_commands_create(keel_world_commands(world), KEEL_VALUE(Mascot, new_pet(world, 4)));
    keel_world_processor(world, Feeder)->favourite = new_pet(world, 5);
    new_pet(world, 6);
    assert_int_equal(count_survivors(), 6);
    KeelString chain = keel_object_why_alive(keel_weak_object_get(pets[0]));
    assert_contains(chain.chars, "Owner");
    keel_string_free(&chain);

    keel_world_flush(world);
    keel_object_destroy(keel_weak_object_get(pets[3]));
    assert_int_equal(count_survivors(), 5);
    assert_null(keel_entity_get(world, owners[0], Kennel)->pet);

    keel_batch_destroy(keel_query_create(world, &(KeelQueryDesc){0}, NULL));
    keel_world_step(world);
    assert_int_equal(count_survivors(), 1);
}

static int endings;

KEEL_OBSERVER(remove = Owner)
static void count_ending(KeelCause cause) {
    endings += cause == KEEL_CAUSE_WORLD_END;
}

TEST(a_world_that_nothing_refers_to_is_ended_and_freed) {
    end_fixture(NULL);
    KeelWorld *world = keel_world_create(fixture_heap(), NULL, NULL);
    keel_entity_create(world, KEEL_DEFAULT_VALUE(Owner));
    KeelWeakObject weak = keel_object_weak(world);
    keel_heap_collect(fixture_heap(), NULL);
    assert_null(keel_weak_object_get(weak));
    assert_int_equal(endings, 1);
}

KEEL_FUNCTION()
static void note_start(Journal *journal, const KeelPhaseEvent *event) {
    keel_string_append_format(&journal->text, "(%d", (int)event->phase);
}

KEEL_FUNCTION()
static void note_end(Journal *journal) {
    keel_string_append(&journal->text, ")");
}

KEEL_PROCESSOR(manual, phase = end_physics)
static void note_work(Journal *journal) {
    keel_string_append(&journal->text, "work");
}

TEST(each_phase_announces_its_start_and_its_end) {
    KeelWorld *world = start_world("note_work");
    keel_multicast_add(&world->phase_started, journal_of(world), note_start);
    keel_multicast_add(&world->phase_ended, journal_of(world), note_end);
    keel_world_input(world, 0);
    keel_world_step(world);
    assert_string_equal(journal_text(world), "(6)(0)(1)(2)(3work)(4)(5)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragments_of_every_kind_commands_and_processors_keep_their_objects_alive),
        cmocka_unit_test(a_world_that_nothing_refers_to_is_ended_and_freed),
        cmocka_unit_test(each_phase_announces_its_start_and_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, end_fixture);
}
