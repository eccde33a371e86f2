#include "engine/story.h"

#include <keel/core/platform/thread.h>

#include <stdlib.h>

KEEL_CLASS()
typedef struct Trinket {
    KeelObject base;
    KeelString engraving;
} Trinket;

KEEL_STRUCT(fragment)
typedef struct Traveller {
    KeelString destination;
    Trinket *trinket;
} Traveller;

KEEL_CLASS()
typedef struct Journal {
    KeelGameInstanceSubsystem base;
    KeelWorld *last_world;
    KeelSubsystem *last_cave;
} Journal;

KEEL_CLASS()
typedef struct Cave {
    KeelWorldSubsystem base;
    int32_t depth;
    Trinket *find;
    bool collapses, collects, ticks_the_engine;
} Cave;

KEEL_FUNCTION()
static void journal_note(Journal *journal, const KeelOutcome *outcome) {
    keel_log(KEEL_LOG_INFO, "[%s %s]", keel_string_chars(&outcome->name),
             outcome->succeeded ? "opened" : keel_string_chars(&outcome->cause));
    (void)journal;
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void journal_open(Journal *journal, KeelSubsystemCollection *collection) {
    (void)collection;
    keel_multicast_add(&keel_engine_of(journal)->level_changed, journal, journal_note);
}

KEEL_FUNCTION(override = keel_world_subsystem_begin_play)
static void cave_enter(Cave *cave) {
    keel_log(KEEL_LOG_INFO, "+%d", cave->depth);
    if (cave->collapses) {
        KeelError error;
        keel_fail(&error, KEEL_ERROR_INVALID, "it collapses");
        keel_engine_fail(keel_engine_of(cave), &error);
    }
}

KEEL_FUNCTION(override = keel_subsystem_tick)
static void cave_tick(Cave *cave, float seconds) {
    (void)seconds;
    if (cave->collects) {
        KeelWeakObject local = keel_object_weak(keel_object_new(cave, Trinket));
        keel_engine_collect(keel_engine_of(cave));
        keel_log(KEEL_LOG_INFO, "%s", keel_weak_object_get(local) ? "kept" : "freed");
    }
    if (cave->ticks_the_engine) {
        keel_engine_step(keel_engine_of(cave));
    }
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void cave_leave(Cave *cave) {
    keel_log(KEEL_LOG_INFO, "-%d", cave->depth);
}

KEEL_PROCESSOR()
static void travel(const Traveller *traveller, const Cave *cave) {
    if (traveller->destination.length > 0) {
        keel_engine_request_level(keel_engine_of(cave), traveller->destination.chars);
    }
}

static const char content[] =
    "[{\"$type\": \"Level\", \"id\": \"top\"},\n"
    " {\"$type\": \"Level\", \"id\": \"deep\", \"subsystems\": [{\"$type\": \"Cave\", \"depth\": "
    "9}],"
    "  \"spawners\": [{\"fragments\": [{\"$type\": \"Traveller\"}], \"count\": 500}]},\n"
    " {\"$type\": \"Level\", \"id\": \"unsafe\",\n"
    "  \"subsystems\": [{\"$type\": \"Cave\", \"depth\": 1, \"collapses\": true}]}]";

static KeelEngine *start_at_the_top(KeelEngineDesc desc) {
    desc.project = test_folder();
    test_write(desc.project, "project.json", "{\"name\": \"game\", \"level\": \"top\"}");
    test_write(desc.project, "content/main.json", content);
    KeelEngine *engine = start(desc);
    assert_story("+0");
    return engine;
}

static void add_travellers(KeelEngine *engine, const char *destination, size_t count) {
    keel_entity_spawn_many(
        keel_engine_world(engine), NULL,
        KEEL_VALUES(KEEL_VALUE(Traveller, .destination = keel_string_borrow(destination))), count,
        NULL);
}

static Cave *cave_of(const KeelEngine *engine) {
    return keel_world_subsystem(keel_engine_world(engine), Cave);
}

TEST(a_processor_changes_level_between_two_frames_and_the_game_instance_stays) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){.frame_seconds = 1});
    Journal *journal = keel_game_instance_subsystem(keel_engine_game_instance(engine), Journal);
    journal->last_world = keel_engine_world(engine);
    KeelWeakObject old_cave = keel_object_weak(cave_of(engine));
    add_travellers(engine, "deep", 1);
    keel_engine_tick(engine, 3);

    assert_story("-0 +9 [deep opened]");
    assert_ptr_equal(keel_engine_level(engine), keel_asset_find(engine, KeelLevel, "deep"));
    assert_int_equal(keel_entity_count(keel_engine_world(engine)), 500);
    assert_int_equal(keel_world_frame(keel_engine_world(engine))->number, 2);
    assert_int_equal(keel_engine_frame_count(engine), 3);
    assert_ptr_equal(keel_game_instance_subsystem(keel_engine_game_instance(engine), Journal),
                     journal);
    assert_null(journal->last_world);
    assert_null(keel_weak_object_get(old_cave));
    keel_engine_destroy(engine);
}

KEEL_FUNCTION()
static void complain(KeelObject *listener) {
    keel_log(KEEL_LOG_INFO, "%s still listens", keel_object_type(listener)->name);
}

TEST(nothing_of_the_old_world_hears_of_the_new_one) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){0});
    Journal *journal = keel_game_instance_subsystem(keel_engine_game_instance(engine), Journal);
    journal->last_cave = keel_object_cast(cave_of(engine), KeelSubsystem);
    cave_of(engine)->find = keel_object_new(keel_engine_world(engine), Trinket);
    keel_multicast_add(&engine->level_changed, &journal->last_cave->base, complain);
    keel_multicast_add(&engine->level_changed, &cave_of(engine)->find->base, complain);
    keel_engine_request_level(engine, "deep");
    keel_engine_step(engine);
    assert_story("-0 +9 [deep opened]");
    assert_null(journal->last_cave);
    keel_engine_destroy(engine);
}

TEST(a_paused_game_can_restart_its_level) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){0});
    keel_engine_set_paused(engine, true);
    keel_engine_request_level(engine, "top");
    assert_story("");
    keel_engine_tick(engine, 1);
    assert_story("-0 +0 [top opened]");
    keel_engine_destroy(engine);
}

TEST(an_unknown_level_is_refused_and_the_old_world_goes_on) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){0});
    KeelWorld *world = keel_engine_world(engine);
    keel_engine_request_level(engine, "depe");
    assert_true(keel_engine_step(engine));
    assert_story("[depe no Level has the id \"depe\"; did you mean \"deep\"?]");

    keel_multicast_clear(&engine->level_changed);
    keel_engine_request_level(engine, "");
    assert_true(keel_engine_step(engine));
    assert_story("error: no Level has the id \"\"; add one to a file in content/");
    assert_ptr_equal(keel_engine_world(engine), world);
    assert_int_equal(keel_world_frame(world)->number, 2);
    keel_engine_destroy(engine);
}

TEST(of_the_levels_that_threads_ask_for_in_one_frame_the_first_by_id_opens) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){.tasks.threads = 4});
    add_travellers(engine, "top", 10000);
    add_travellers(engine, "deep", 10000);
    keel_engine_step(engine);
    assert_story("-0 +9 [deep opened] [top the levels \"deep\" and \"top\" were asked for in one "
                 "frame, and the first by id was opened]");
    keel_engine_destroy(engine);
}

static void ask_for_the_deep(void *engine) {
    keel_engine_request_level(engine, "deep");
}

TEST(another_thread_can_ask_for_a_level_while_frames_run) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){0});
    KeelThread *thread = keel_thread_start("asker", ask_for_the_deep, engine, NULL);
    for (int frame = 0; frame < 100; frame++) {
        keel_engine_step(engine);
    }
    keel_thread_join(thread);
    keel_engine_step(engine);
    assert_story("-0 +9 [deep opened]");
    keel_engine_destroy(engine);
}

TEST(a_level_that_fails_as_it_begins_ends_the_game) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){0});
    keel_engine_request_level(engine, "unsafe");
    assert_false(keel_engine_step(engine));
    assert_string_equal(keel_engine_failure(engine)->cause, "it collapses");
    keel_engine_destroy(engine);
    assert_story("-0 +1 [unsafe it collapses] -1");
}

static void visit_the_deep(KeelEngine *engine, size_t times) {
    for (size_t i = 0; i < times; i++) {
        for (size_t k = 0; k < 100; k++) {
            KeelWorld *world = keel_engine_world(engine);
            Trinket *trinket = keel_object_new(world, Trinket);
            keel_string_set(&trinket->engraving, "from the deep");
            keel_entity_create(world, KEEL_VALUE(Traveller, .trinket = trinket));
        }
        keel_engine_request_level(engine, "deep");
        keel_engine_step(engine);
        keel_string_free(&story);
    }
}

TEST(a_hundred_level_changes_do_not_grow_the_heap) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){.tasks.threads = 1});
    visit_the_deep(engine, 5);
    KeelHeapStats before = keel_heap_stats(engine);
    visit_the_deep(engine, 100);
    KeelHeapStats after = keel_heap_stats(engine);
    assert_int_equal(after.objects + after.unswept, before.objects + before.unswept);
    assert_in_range(after.bytes, 1, before.bytes);
    keel_engine_destroy(engine);
}

static KeelWeakObject litter(KeelEngine *engine) {
    return keel_object_weak(keel_object_new(engine, Trinket));
}

/// For the tests of when collection does not happen, whatever the environment asks for.
static KeelEngine *start_unstressed(KeelEngineDesc desc) {
    KeelString stress = keel_string(getenv("KEEL_GC_STRESS"));
    unsetenv("KEEL_GC_STRESS");
    KeelEngine *engine = start_at_the_top(desc);
    setenv("KEEL_GC_STRESS", keel_string_chars(&stress), true);
    keel_string_free(&stress);
    return engine;
}

TEST(collection_comes_after_so_many_frames_whatever_the_clock_says) {
    KeelEngine *engine = start_unstressed((KeelEngineDesc){.collection_interval = 3});
    for (int round = 0; round < 2; round++) {
        KeelWeakObject garbage = litter(engine);
        keel_engine_set_paused(engine, true);
        keel_engine_tick(engine, 1000);
        keel_engine_step(engine);
        keel_engine_step(engine);
        assert_non_null(keel_weak_object_get(garbage));
        keel_engine_step(engine);
        assert_null(keel_weak_object_get(garbage));
    }
    keel_engine_destroy(engine);
}

TEST(freeing_is_spread_over_frames_unless_the_host_asks_for_it) {
    KeelEngine *engine = start_unstressed((KeelEngineDesc){.collection_interval = 20});
    for (int i = 0; i < 100000; i++) {
        keel_object_new(engine, Trinket);
    }
    for (int frame = 0; frame < 20; frame++) {
        keel_engine_step(engine);
    }
    size_t left = keel_heap_stats(engine).unswept;
    assert_in_range(left, 50000, 99999);
    keel_engine_step(engine);
    assert_in_range(keel_heap_stats(engine).unswept, 1, left - 1);
    keel_engine_collect(engine);
    assert_int_equal(keel_heap_stats(engine).unswept, 0);
    keel_engine_destroy(engine);
}

TEST(a_collection_that_the_game_asks_for_waits_for_the_end_of_the_frame) {
    KeelEngine *engine = start_unstressed((KeelEngineDesc){0});
    cave_of(engine)->collects = true;
    KeelWeakObject garbage = litter(engine);
    keel_engine_step(engine);
    assert_story("kept");
    assert_null(keel_weak_object_get(garbage));
    keel_engine_destroy(engine);
}

static void assert_stressed(KeelEngine *engine) {
    Trinket *trinket = keel_object_new(engine, Trinket);
    keel_entity_create(keel_engine_world(engine), KEEL_VALUE(Traveller, .trinket = trinket));
    KeelWeakObject held = keel_object_weak(trinket), garbage = litter(engine);
    keel_engine_tick(engine, 3.0 / 60);
    assert_int_equal(keel_heap_stats(engine).collections, 4);
    assert_int_equal(keel_heap_stats(engine).unswept, 0);
    assert_null(keel_weak_object_get(garbage));
    assert_ptr_equal(keel_weak_object_get(held), trinket);
    keel_engine_destroy(engine);
}

TEST(the_stress_mode_collects_before_a_tick_and_after_each_frame) {
    assert_stressed(start_unstressed((KeelEngineDesc){.collection_stress = true}));
    KeelString before = keel_string(getenv("KEEL_GC_STRESS"));
    setenv("KEEL_GC_STRESS", "1", true);
    assert_stressed(start_at_the_top((KeelEngineDesc){0}));
    setenv("KEEL_GC_STRESS", keel_string_chars(&before), true);
    keel_string_free(&before);
}

TEST(ticking_from_inside_a_tick_stops_the_program) {
    KeelEngine *engine = start_at_the_top((KeelEngineDesc){.tasks.threads = 1});
    cave_of(engine)->ticks_the_engine = true;
    assert_panics("keel_engine_step: the KeelEngine is busy", keel_log_set_sink((KeelLogSink){0});
                  keel_engine_step(engine));
    keel_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_processor_changes_level_between_two_frames_and_the_game_instance_stays),
        cmocka_unit_test(nothing_of_the_old_world_hears_of_the_new_one),
        cmocka_unit_test(a_paused_game_can_restart_its_level),
        cmocka_unit_test(an_unknown_level_is_refused_and_the_old_world_goes_on),
        cmocka_unit_test(of_the_levels_that_threads_ask_for_in_one_frame_the_first_by_id_opens),
        cmocka_unit_test(another_thread_can_ask_for_a_level_while_frames_run),
        cmocka_unit_test(a_level_that_fails_as_it_begins_ends_the_game),
        cmocka_unit_test(a_hundred_level_changes_do_not_grow_the_heap),
        cmocka_unit_test(collection_comes_after_so_many_frames_whatever_the_clock_says),
        cmocka_unit_test(freeing_is_spread_over_frames_unless_the_host_asks_for_it),
        cmocka_unit_test(a_collection_that_the_game_asks_for_waits_for_the_end_of_the_frame),
        cmocka_unit_test(the_stress_mode_collects_before_a_tick_and_after_each_frame),
        cmocka_unit_test(ticking_from_inside_a_tick_stops_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
