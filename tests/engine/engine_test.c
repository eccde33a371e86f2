#include "support/test.h"

#include <keel/keel.h>

KEEL_STRUCT(fragment)
typedef struct Position {
    float x, y;
} Position;

KEEL_STRUCT(shared_fragment)
typedef struct Squad {
    int32_t morale;
} Squad;

KEEL_STRUCT()
typedef struct Plain {
    int32_t value;
} Plain;

static KeelString story;

KEEL_CLASS()
typedef struct Narrator {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(default = 1)
    int32_t volume;
    int32_t pitch;
    bool gives_up;
    bool pauses;
    KEEL_PROPERTY(transient)
    float alpha;
} Narrator;

static void tell(const Narrator *narrator, const char *hook) {
    keel_string_append_format(&story, "%s:%zu ", hook, keel_entity_count(keel_world_of(narrator)));
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void narrator_initialize(Narrator *narrator, KeelSubsystemCollection *collection) {
    (void)collection;
    tell(narrator, "initialize");
    if (narrator->gives_up) {
        KeelError error;
        keel_fail(&error, KEEL_ERROR_INVALID, "the narrator gives up");
        keel_engine_fail(keel_engine_of(narrator), &error);
    }
}

KEEL_FUNCTION(override = keel_world_subsystem_post_initialize)
static void narrator_post_initialize(Narrator *narrator) {
    tell(narrator, "post_initialize");
}

KEEL_FUNCTION(override = keel_world_subsystem_begin_play)
static void narrator_begin_play(Narrator *narrator) {
    tell(narrator, "begin_play");
}

KEEL_FUNCTION(override = keel_world_subsystem_tick)
static void narrator_tick(Narrator *narrator, const KeelFrame *frame) {
    keel_string_append_format(&story, "frame%d ", (int)frame->number);
    if (narrator->pauses) {
        keel_engine_set_paused(keel_engine_of(narrator), true);
    }
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void narrator_deinitialize(Narrator *narrator) {
    tell(narrator, "deinitialize");
}

KEEL_PROCESSOR(phase = input)
static void listen(void) {
    keel_string_append(&story, "input ");
}

KEEL_PROCESSOR(phase = present)
static void show(const KeelFrame *frame) {
    keel_string_append_format(&story, "present%.2f ", (double)frame->alpha);
}

KEEL_PROCESSOR(with = Position)
static void rally(Squad *squad) {
    squad->morale++;
}

static void assert_story(const char *expected) {
    assert_string_equal(keel_string_chars(&story), expected);
    keel_string_free(&story);
}

static const char *write_project(const char *project, const char *content) {
    const char *folder = test_folder();
    test_write(folder, "project.json", project);
    test_write(folder, "content/main.json", content);
    return folder;
}

static const char plain_project[] = "{\"name\": \"game\", \"level\": \"main\"}";

static KeelEngine *start(const KeelEngineDesc *desc) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(desc, &error);
    if (!engine) {
        fail_msg("%s:%u: %s", error.file, error.line, error.cause);
    }
    keel_string_free(&story);
    return engine;
}

static void stop(KeelEngine *engine) {
    keel_engine_destroy(engine);
    keel_string_free(&story);
}

TEST(a_tick_runs_input_then_the_frames_that_are_due_then_present) {
    KeelEngine *engine = start(&(KeelEngineDesc){.frame_seconds = 1, .max_frames_per_tick = 3});
    keel_engine_tick(engine, 0.5);
    assert_story("input present0.50 ");
    keel_engine_tick(engine, 1.75);
    assert_story("input frame0 frame1 present0.25 ");
    keel_engine_tick(engine, 100);
    assert_story("input frame2 frame3 frame4 present0.00 ");
    stop(engine);
}

TEST(pause_and_time_scale_affect_only_the_frames) {
    KeelEngine *engine = start(&(KeelEngineDesc){.frame_seconds = 1});
    keel_engine_set_paused(engine, true);
    keel_engine_tick(engine, 5);
    assert_story("input present0.00 ");
    keel_engine_set_paused(engine, false);
    keel_engine_set_time_scale(engine, 2);
    keel_engine_tick(engine, 1);
    assert_story("input frame0 frame1 present0.00 ");
    assert_true(keel_world_frame(keel_engine_world(engine))->delta == 1);
    stop(engine);
}

TEST(a_pause_holds_back_the_rest_of_its_tick_but_not_a_step) {
    KeelEngine *engine = start(&(KeelEngineDesc){.frame_seconds = 1});
    keel_world_subsystem(keel_engine_world(engine), Narrator)->pauses = true;
    keel_engine_tick(engine, 5);
    assert_story("input frame0 present0.00 ");
    keel_engine_step(engine);
    assert_story("input frame1 present0.00 ");
    stop(engine);
}

TEST(a_requested_step_pauses_and_runs_one_frame) {
    KeelEngine *engine = start(&(KeelEngineDesc){.frame_seconds = 1});
    keel_engine_set_time_scale(engine, 2);
    assert_false(keel_engine_is_paused(engine));
    keel_engine_request_step(engine);
    assert_true(keel_engine_is_paused(engine));
    keel_engine_tick(engine, 5);
    keel_engine_tick(engine, 5);
    assert_story("input frame0 present0.00 input present0.00 ");
    assert_true(keel_engine_time_scale(engine) == 2);
    stop(engine);
}

KEEL_FUNCTION()
static void narrator_say_farewell(Narrator *narrator) {
    tell(narrator, "ending");
}

TEST(the_end_is_announced_once_while_the_world_is_whole) {
    KeelEngine *engine = start(NULL);
    KeelWorld *world = keel_engine_world(engine);
    keel_entity_create(world, KEEL_VALUE(Position, 1, 2));
    Narrator *narrator = keel_world_subsystem(world, Narrator);
    keel_multicast_add(&engine->ending, narrator, narrator_say_farewell);
    keel_engine_end(engine);
    keel_engine_end(engine);
    assert_story("ending:1 deinitialize:0 ");
    stop(engine);
}

TEST(a_tick_as_long_as_a_frame_always_runs_one) {
    KeelEngine *engine = start(NULL);
    assert_false(keel_engine_is_headless(engine));
    for (uint64_t i = 1; i <= 1000; i++) {
        keel_engine_tick(engine, 1.0 / 60);
        assert_int_equal(keel_engine_frame_count(engine), i);
    }
    stop(engine);
}

TEST(a_headless_engine_skips_input_and_present_and_quits_on_the_frame_asked_for) {
    KeelEngine *engine = start(&(KeelEngineDesc){.frame_seconds = 1, .headless = true});
    assert_true(keel_engine_is_headless(engine));
    keel_engine_quit_after(engine, 3);
    assert_true(keel_engine_step(engine));
    assert_false(keel_engine_tick(engine, 5));
    assert_false(keel_engine_step(engine));
    assert_story("frame0 frame1 frame2 ");
    stop(engine);
}

static const char content[] =
    "[{\"$type\": \"EntityConfig\", \"id\": \"guard\", \"writable\": [\"Squad\"],\n"
    "  \"fragments\": [{\"$type\": \"Position\", \"x\": 1, \"y\": 2}, {\"$type\": \"Squad\"}]},\n"
    " {\"$type\": \"Level\", \"id\": \"main\",\n"
    "  \"subsystems\": [{\"$type\": \"Narrator\", \"pitch\": 8}],\n"
    "  \"spawners\": [{\"config\": \"guard\", \"count\": 3},\n"
    "    {\"config\": \"guard\", \"fragments\": [{\"$type\": \"Position\", \"y\": 9},\n"
    "                                        {\"$type\": \"Squad\", \"morale\": 50}]}]},\n"
    " {\"$type\": \"Level\", \"id\": \"empty\"}]";

TEST(subsystems_hear_of_each_stage_of_a_level) {
    KeelEngineDesc desc = {.project = write_project(plain_project, content), .headless = true};
    KeelEngine *engine = keel_engine_create(&desc, NULL);
    keel_engine_step(engine);
    keel_engine_destroy(engine);
    assert_story("initialize:0 post_initialize:0 begin_play:4 frame0 deinitialize:0 ");

    assert_true(keel_engine_check(&desc, NULL, NULL));
    assert_story("");
}

TEST(a_level_sets_subsystems_and_its_spawners_override_fields) {
    const char *setting = "Narrator.volume=7";
    KeelEngine *engine = start(&(KeelEngineDesc){.project = write_project(plain_project, content),
                                                 .settings = &setting,
                                                 .setting_count = 1});
    keel_engine_step(engine);
    KeelWorld *world = keel_engine_world(engine);
    assert_int_equal(keel_world_subsystem(world, Narrator)->volume, 7);
    assert_int_equal(keel_world_subsystem(world, Narrator)->pitch, 8);
    KeelEntity first = {0, 1}, last = {3, 1};
    assert_true(keel_entity_get(world, last, Position)->x == 1);
    assert_true(keel_entity_get(world, last, Position)->y == 9);
    assert_int_equal(keel_entity_get(world, first, Squad)->morale, 3);
    assert_int_equal(keel_entity_get(world, last, Squad)->morale, 51);
    stop(engine);
}

TEST(two_engines_in_one_process_share_no_state) {
    const char *project = write_project(plain_project, content), *setting = "Narrator.volume=7";
    KeelEngine *one =
        start(&(KeelEngineDesc){.project = project, .settings = &setting, .setting_count = 1});
    KeelEngine *two = start(&(KeelEngineDesc){.project = project, .level = "empty"});
    keel_engine_step(one);
    assert_int_equal(keel_entity_count(keel_engine_world(one)), 4);
    stop(one);
    assert_int_equal(keel_world_subsystem(keel_engine_world(two), Narrator)->volume, 1);
    assert_int_equal(keel_entity_count(keel_engine_world(two)), 0);
    assert_int_equal(keel_engine_frame_count(two), 0);
    stop(two);
}

static void assert_refused(const char *project, const char *text, const char *file, uint32_t line,
                           const char *cause) {
    KeelError error;
    assert_null(
        keel_engine_create(&(KeelEngineDesc){.project = write_project(project, text)}, &error));
    assert_contains(error.cause, cause);
    assert_contains(error.file, file);
    assert_int_equal(error.line, line);
    assert_story("");
}

TEST(a_wrong_level_or_position_names_its_line_in_the_project) {
    assert_refused("{\"name\": \"game\",\n\"level\": \"mian\"}", content, "project.json", 2,
                   "no Level has the id \"mian\"; did you mean \"main\"?");
    assert_refused("{\"name\": \"game\",\n\n\"position\": \"Positon\"}", content, "project.json", 3,
                   "did you mean \"Position\"?");
}

TEST(a_faulty_config_or_spawner_names_its_line) {
    assert_refused(plain_project,
                   "{\"$type\": \"EntityConfig\", \"id\": \"a\", \"fragments\": [\n"
                   "{\"$type\": \"Plain\"}]}",
                   "main.json", 2, "Plain is neither a fragment nor a tag");
    assert_refused(plain_project,
                   "{\"$type\": \"EntityConfig\", \"id\": \"a\",\n\"writable\": [\"Squad\"]}",
                   "main.json", 2, "Squad is not a shared fragment listed in");
    assert_refused(plain_project,
                   "{\"$type\": \"Level\", \"id\": \"main\", \"spawners\": [\n{\"count\": 2}]}",
                   "main.json", 2, "a spawner needs a \"config\"");
    assert_refused(plain_project,
                   "{\"$type\": \"Level\", \"id\": \"main\", \"spawners\": [\n"
                   "{\"fragments\": [{\"$type\": \"Position\"}],\n\"count\": 9000000000000}]}",
                   "main.json", 3, "past the memory budget");
}

TEST(every_error_of_a_failed_start_is_listed) {
    KeelErrors errors = {0};
    const char *project = write_project(
        plain_project, "{\"$type\": \"Level\", \"id\": \"main\", \"colour\": 1, \"size\": 2}");
    assert_false(
        keel_engine_check(&(KeelEngineDesc){.project = project, .errors = &errors}, NULL, NULL));
    assert_int_equal(errors.count, 2);
    keel_array_free(&errors);
}

TEST(a_game_that_fails_while_it_starts_is_ended_before_anything_spawns) {
    const char *setting = "Narrator.gives_up=true";
    KeelEngineDesc desc = {
        .project = write_project(plain_project, content), .settings = &setting, .setting_count = 1};
    KeelError error;
    assert_null(keel_engine_create(&desc, &error));
    assert_string_equal(error.cause, "the narrator gives up");
    assert_story("initialize:0 post_initialize:0 deinitialize:0 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_runs_input_then_the_frames_that_are_due_then_present),
        cmocka_unit_test(pause_and_time_scale_affect_only_the_frames),
        cmocka_unit_test(a_pause_holds_back_the_rest_of_its_tick_but_not_a_step),
        cmocka_unit_test(a_tick_as_long_as_a_frame_always_runs_one),
        cmocka_unit_test(
            a_headless_engine_skips_input_and_present_and_quits_on_the_frame_asked_for),
        cmocka_unit_test(a_requested_step_pauses_and_runs_one_frame),
        cmocka_unit_test(the_end_is_announced_once_while_the_world_is_whole),
        cmocka_unit_test(subsystems_hear_of_each_stage_of_a_level),
        cmocka_unit_test(a_level_sets_subsystems_and_its_spawners_override_fields),
        cmocka_unit_test(two_engines_in_one_process_share_no_state),
        cmocka_unit_test(a_wrong_level_or_position_names_its_line_in_the_project),
        cmocka_unit_test(a_faulty_config_or_spawner_names_its_line),
        cmocka_unit_test(every_error_of_a_failed_start_is_listed),
        cmocka_unit_test(a_game_that_fails_while_it_starts_is_ended_before_anything_spawns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
