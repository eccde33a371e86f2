#include "fixture.h"

#include <stdio.h>

enum {
    TYPE_COUNT = 4100
};

static const KeelType *tags[TYPE_COUNT];

static void register_tags(void) {
    for (size_t i = 0; i < TYPE_COUNT && !tags[TYPE_COUNT - 1]; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Tag%zu", i);
        tags[i] = keel_type_register(
            &(KeelTypeDesc){.name = name, .kind = KEEL_KIND_STRUCT, .flags = KEEL_TYPE_TAG}, NULL);
        assert_non_null(tags[i]);
    }
}

KEEL_PROCESSOR()
static void heal(Health *health) {
    health->value++;
}

TEST(thousands_of_types_make_a_hundred_thousand_archetypes) {
    register_tags();
    KeelWorld *world = start_world("");
    size_t count = test_size(5000, 120000);
    KeelEntity *entities = spawn_many(world, count, KEEL_VALUES(KEEL_VALUE(Health, 0)));
    // No two entities get the same pair.
    for (size_t i = 0; i < count; i++) {
        keel_entity_add_type(world, entities[i], tags[i % TYPE_COUNT]);
        keel_entity_add_type(world, entities[i], tags[(i + 1 + i / TYPE_COUNT) % TYPE_COUNT]);
    }
    keel_world_step(world);

    size_t chunks = 0;
    for (KeelView view = keel_query_view(keel_query(world, KEEL_READ(Health)));
         keel_view_next(&view); chunks++) {
        assert_int_equal(keel_view_read(&view, Health)->value, 1);
    }
    assert_int_equal(chunks, count);
}

TEST(a_world_holds_a_hundred_million_entities) {
    KeelWorld *world = start_world("");
    uint32_t count = (uint32_t)test_size(100000, 100000000);
    keel_entity_spawn_many(world, NULL, KEEL_VALUES(KEEL_VALUE(Health, 5)), count, NULL);
    keel_world_step(world);
    KeelEntity last = {count - 1, 1};
    assert_int_equal(keel_entity_get(world, last, Health)->value, 6);
    assert_int_equal(keel_batch_destroy(keel_query(world, KEEL_WITH(Health))), count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_of_types_make_a_hundred_thousand_archetypes),
        cmocka_unit_test(a_world_holds_a_hundred_million_entities),
    };
    return cmocka_run_group_tests(tests, NULL, end_fixture);
}
