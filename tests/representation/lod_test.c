#include "stage.h"

#include <math.h>

/// A config "dot" with these rules for representation.
#define DOT(rules)                                                                                 \
    "{'$type': 'EntityConfig', 'id': 'dot', 'fragments': [{'$type': 'Look'}], 'traits': ["         \
    "{'$type': 'RepresentationTrait', 'lod': {'distances': [10, 20, 40], " rules "}}]}"

/// A config "mind" with these settings for simulation.
#define MIND(settings)                                                                             \
    "{'$type': 'EntityConfig', 'id': 'mind', 'traits': [{'$type': 'SimulationLodTrait', "          \
    "'lod': {'distances': [10, 20, 40]}, " settings "}]}"

static KeelLod level_of(KeelEntity entity) {
    return keel_entity_get(world, entity, KeelRepresentation)->lod.level;
}

/// The initial of the entity's level after a frame at each place.
static const char *levels_along(KeelEntity entity, const float *places, size_t count) {
    const char *letters = "";
    for (size_t i = 0; i < count; i++) {
        step_with(entity, places[i]);
        letters = test_format("%s%c", letters, "HMLO"[level_of(entity)]);
    }
    return letters;
}

#define LEVELS(entity, ...)                                                                        \
    levels_along(entity, (const float[]){__VA_ARGS__}, KEEL_COUNT(((const float[]){__VA_ARGS__})))

TEST(the_level_follows_the_nearest_viewpoint_and_is_off_without_one) {
    open_stage((KeelEngineDesc){0}, DOT("'hysteresis': 0"));
    KeelEntity dot = spawn_at("dot", 0);
    assert_string_equal(LEVELS(dot, 0), "O");
    KeelEntity first = watch_from(0);
    keel_entity_create(world, KEEL_VALUE(KeelViewpoint, .position = {100, 0, 12}));
    assert_string_equal(LEVELS(dot, 9.9F, 10, -19, 39, 50, 70, 100, NAN, INFINITY), "HMMLOLMOO");
    keel_entity_destroy(world, first);
    assert_string_equal(LEVELS(dot, 0), "O");
}

TEST(an_entity_at_a_threshold_does_not_switch_back_and_forth) {
    open_stage((KeelEngineDesc){0}, DOT("'hysteresis': 20"));
    watch_from(0);
    assert_string_equal(
        LEVELS(spawn_at("dot", 0), 11, 9, 11, 9, 11.9F, 12.1F, 11, 23, 25, 47, 49, 41),
        "MHHHHMMMLLOO");
}

TEST(entities_that_nobody_sees_have_thresholds_of_their_own) {
    open_stage((KeelEngineDesc){0}, DOT("'unseen_distances': [0, -1, 30]"));
    keel_entity_create(world, KEEL_VALUE(KeelViewpoint, .width = 10, .height = 10));
    KeelEntity dot = spawn_at("dot", 0);
    assert_string_equal(LEVELS(dot, 5.2F, 4, 5.2F, 6, 25, 35), "MHHMLO");
    keel_entity_create(world, KEEL_VALUE(KeelViewpoint, .position = {.x = 1000}, .height = 10));
    assert_string_equal(LEVELS(dot, 35), "L");
}

TEST(the_farthest_over_a_budget_drop_a_level_and_incumbents_keep_their_place) {
    open_stage((KeelEngineDesc){0}, DOT("'max_counts': [1, 2, 1]"));
    watch_from(0);
    KeelEntity dots[] = {spawn_at("dot", 8), spawn_at("dot", 5), spawn_at("dot", 15),
                         spawn_at("dot", 6), spawn_at("dot", 30)};
    const KeelLod expected[] = {KEEL_LOD_MEDIUM, KEEL_LOD_HIGH, KEEL_LOD_LOW, KEEL_LOD_MEDIUM,
                                KEEL_LOD_OFF};
    keel_engine_step(engine);
    for (size_t i = 0; i < KEEL_COUNT(dots); i++) {
        assert_int_equal(level_of(dots[i]), expected[i]);
    }
    assert_string_equal(LEVELS(dots[3], 4.8F, 4, 5.2F, 6), "MHHM");
}

static KeelLod level_by_counting(const float *places, size_t count, size_t which,
                                 const size_t *budgets) {
    size_t nearer = 0, better = 0;
    for (size_t i = 0; i < count; i++) {
        nearer += places[i] < places[which] || (places[i] == places[which] && i < which);
    }
    for (KeelLod level = KEEL_LOD_HIGH; level < KEEL_LOD_OFF; level++) {
        size_t within = 0;
        for (size_t i = 0; i < count; i++) {
            within += places[i] < (float)(10 << level);
        }
        better = within < better + budgets[level] ? within : better + budgets[level];
        if (nearer < better) {
            return level;
        }
    }
    return KEEL_LOD_OFF;
}

TEST(budgets_agree_with_counting_and_each_kind_has_its_own) {
    enum {
        COUNT = 300
    };
    open_stage((KeelEngineDesc){.tasks.threads = 3},
               DOT("'hysteresis': 0, 'max_counts': [7, 90, 60]") ","
                                                                 "{'$type': 'EntityConfig', 'id': "
                                                                 "'other', 'parent': 'dot', "
                                                                 "'traits': [{'$type': "
                                                                 "'RepresentationTrait', 'lod': "
                                                                 "{'max_counts': [80, 3, 500]}}]}");
    const size_t budgets[2][3] = {{7, 90, 60}, {80, 3, 500}};
    watch_from(0);
    KeelEntity dots[2][COUNT];
    for (size_t i = 0; i < 2 * COUNT; i++) {
        dots[i % 2][i / 2] = spawn_at(i % 2 ? "other" : "dot", 0);
    }
    KeelRandom random = keel_random_seed(5);
    for (size_t round = 0; round < test_size(5, 200); round++) {
        float places[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            places[i] = (float)keel_random_int(&random, 0, 50); // Many are equally far.
            keel_entity_get(world, dots[0][i], Position)->x = places[i];
            keel_entity_get(world, dots[1][i], Position)->x = -places[i];
        }
        keel_engine_step(engine);
        for (size_t i = 0; i < 2 * COUNT; i++) {
            assert_int_equal(level_of(dots[i % 2][i / 2]),
                             level_by_counting(places, COUNT, i / 2, budgets[i % 2]));
        }
    }
}

TEST(a_slow_entity_gets_all_the_time_since_its_last_tick) {
    open_stage((KeelEngineDesc){.frame_seconds = 0.25}, MIND("'intervals': [1, 2, 8, 30]"));
    watch_from(0);
    KeelEntity mind = spawn_at("mind", 0);
    const float places[] = {5, 30, 100, 15, 5};
    const int expected_ticks[] = {120, 15, 4, 60, 120};
    float received = 0;
    for (size_t leg = 0; leg < KEEL_COUNT(places); leg++) {
        int ticks = 0;
        for (int frame = 0; frame < 120; frame++) {
            step_with(mind, places[leg]);
            float delta = keel_entity_get(world, mind, KeelSimulationLod)->delta;
            received += delta;
            ticks += delta > 0;
            assert_true(delta == 0 || received == keel_world_frame(world)->time);
        }
        assert_in_range(ticks, expected_ticks[leg], expected_ticks[leg] + 1);
    }
    assert_true(received == 150);
    assert_false(keel_entity_has(world, mind, KeelLodHigh));
}

TEST(slow_ticks_are_spread_evenly_over_the_frames) {
    open_stage((KeelEngineDesc){0}, MIND("'intervals': [1, 1, 1, 10]"));
    KeelEntity minds[100];
    for (size_t i = 0; i < KEEL_COUNT(minds); i++) {
        minds[i] = spawn_at("mind", 0);
    }
    for (int frame = 0; frame < 25; frame++) {
        keel_engine_step(engine);
        int ticking = 0;
        for (size_t i = 0; i < KEEL_COUNT(minds); i++) {
            ticking += keel_entity_get(world, minds[i], KeelSimulationLod)->delta > 0;
        }
        assert_int_equal(ticking, 10);
    }
}

TEST(an_entity_has_exactly_the_tag_of_its_simulation_level) {
    open_stage((KeelEngineDesc){0}, MIND("'tags': true"));
    watch_from(0);
    KeelEntity mind = spawn_at("mind", 0);
    const KeelType *tags[] = {KEEL_TYPE(KeelLodHigh), KEEL_TYPE(KeelLodMedium),
                              KEEL_TYPE(KeelLodLow), KEEL_TYPE(KeelLodOff)};
    const float places[] = {5, 15, 30, 100};
    for (size_t level = 0; level < KEEL_COUNT(tags); level++) {
        step_with(mind, places[level]);
        for (size_t tag = 0; tag < KEEL_COUNT(tags); tag++) {
            assert_int_equal(keel_entity_has_type(world, mind, tags[tag]), tag == level);
        }
    }
}

TEST(only_a_viewpoint_that_asks_follows_the_camera) {
    open_stage((KeelEngineDesc){0}, DOT(""));
    KeelEntity dot = spawn_at("dot", 500), eye = watch_from(0);
    KeelCanvas *canvas = keel_world_subsystem(world, KeelCanvas);
    uint64_t hash = keel_world_hash(world);
    canvas->center.x = 500;
    canvas->span = 30;
    canvas->width = 200;
    canvas->height = 100;
    keel_engine_tick(engine, 0);
    assert_int_equal(keel_world_hash(world), hash);

    keel_entity_get(world, eye, KeelViewpoint)->follows_camera = true;
    assert_string_equal(LEVELS(dot, 500), "M"); // From a height of 15.
    assert_true(keel_entity_get(world, eye, KeelViewpoint)->width == 60);
}

TEST(rules_that_make_no_sense_are_refused_at_their_line) {
    KeelError error;
    assert_null(try_stage((KeelEngineDesc){0},
                          "{'$type': 'EntityConfig', 'id': 'mind', 'traits': [\n"
                          "{'$type': 'SimulationLodTrait',\n'lod': {'distances': [9, 8, 70]}}]}",
                          &error));
    assert_contains(error.cause, "9, 8 and 70");
    assert_int_equal(error.line, 3);
    assert_null(try_stage((KeelEngineDesc){0}, MIND("'intervals': [1, 0, 2, 3]"), &error));
    assert_int_equal(error.code, KEEL_ERROR_RANGE);
    assert_null(try_stage(
        (KeelEngineDesc){0},
        "{'$type': 'EntityConfig', 'id': 'dot', 'traits': [{'$type': 'RepresentationTrait'}]}",
        &error));
    assert_contains(error.cause, "needs KeelLook");
}

TEST(a_game_with_no_position_is_told_to_name_one) {
    close_stage(NULL);
    engine = keel_engine_create(NULL, NULL);
    assert_true(keel_engine_step(engine));
    keel_entity_create(keel_engine_world(engine), KEEL_DEFAULT_VALUE(KeelRepresentation),
                       KEEL_DEFAULT_VALUE(KeelRepresentationSettings));
    assert_false(keel_engine_step(engine));
    assert_contains(keel_engine_failure(engine)->cause, "name one as \"position\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_follows_the_nearest_viewpoint_and_is_off_without_one),
        cmocka_unit_test(an_entity_at_a_threshold_does_not_switch_back_and_forth),
        cmocka_unit_test(entities_that_nobody_sees_have_thresholds_of_their_own),
        cmocka_unit_test(the_farthest_over_a_budget_drop_a_level_and_incumbents_keep_their_place),
        cmocka_unit_test(budgets_agree_with_counting_and_each_kind_has_its_own),
        cmocka_unit_test(a_slow_entity_gets_all_the_time_since_its_last_tick),
        cmocka_unit_test(slow_ticks_are_spread_evenly_over_the_frames),
        cmocka_unit_test(an_entity_has_exactly_the_tag_of_its_simulation_level),
        cmocka_unit_test(only_a_viewpoint_that_asks_follows_the_camera),
        cmocka_unit_test(rules_that_make_no_sense_are_refused_at_their_line),
        cmocka_unit_test(a_game_with_no_position_is_told_to_name_one),
    };
    return cmocka_run_group_tests(tests, NULL, close_stage);
}
