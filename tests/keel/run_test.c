#include "support/program.h"

#include <keel/core/platform/clock.h>
#include <keel/serial/json.h>

#include <signal.h>
#include <string.h>

static const char *probe;

#define run_probe(exit_code, ...)                                                                  \
    assert_exits(exit_code, KEEL_COMMAND, "run", probe, "--headless", __VA_ARGS__)

static int build_probe(void **state) {
    (void)state;
    probe = test_copy_project(KEEL_SOURCE "/tests/keel/probe", "probe");
    assert_string_equal(assert_exits(0, KEEL_COMMAND, "build", probe).output, "");
    return 0;
}

TEST(a_run_with_nothing_changed_prints_only_what_the_game_does) {
    Program run = run_probe(0, "--frames", "7");
    assert_string_equal(run.output, "50000 motes, 7 frames\n");
    assert_string_equal(run.errors, "");
    assert_string_equal(run_probe(0, "--frames=0").output, "50000 motes, 0 frames\n");
}

TEST(the_project_is_the_current_folder_by_default) {
    Program run =
        assert_exits(0, "env", "-C", probe, KEEL_COMMAND, "run", "--headless", "--frames", "1");
    assert_string_equal(run.output, "50000 motes, 1 frames\n");
    assert_string_equal(run.errors, "");
}

TEST(level_and_settings_reach_the_game_as_text) {
    Program run = run_probe(0, "--frames=1", "--level", "few", "--set", "Probe.frames=10", "--set",
                            "Probe.words=; \"é\" $HOME a=b");
    assert_string_equal(run.output, "3 motes, 11 frames; \"é\" $HOME a=b\n");
    assert_contains(run_probe(1, "--level", "fwe").errors, "\"fwe\"");
    assert_contains(run_probe(1, "--set", "Probe.wrods=x").errors, "did you mean \"words\"?");
}

TEST(the_hash_is_the_last_line_and_depends_on_the_seed_alone) {
    const char *expected = run_probe(0, "--frames=5", "--hash", "--threads=1").output;
    static const char start[] = "50000 motes, 5 frames\nhash ";
    assert_memory_equal(expected, start, strlen(start));
    assert_int_equal(strspn(expected + strlen(start), "0123456789abcdef"), 16);
    assert_string_equal(expected + strlen(start) + 16, "\n");

    assert_string_equal(run_probe(0, "--frames=5", "--hash", "--threads=7").output, expected);
    assert_string_equal(run_probe(0, "--frames=5", "--hash", "--unfused").output, expected);
    assert_string_equal(run_probe(0, "--frames=5", "--hash", "--realtime").output, expected);
    assert_string_equal(run_probe(0, "--frames=5", "--hash", "--debug").output, expected);
    assert_string_not_equal(run_probe(0, "--frames=5", "--hash", "--seed=1").output, expected);
}

TEST(realtime_waits_for_the_clock) {
    double start = keel_clock_seconds();
    run_probe(0, "--level=few", "--frames=30", "--realtime");
    assert_true(keel_clock_seconds() - start >= 0.5);
}

TEST(an_interrupt_ends_the_game_cleanly) {
    Program run = test_start(COMMAND(KEEL_COMMAND, "run", probe, "--level=few", "--hash"), "");
    for (int wait = 0; wait < 6000 && !test_read(run.folder, "output")[0]; wait++) {
        keel_sleep(0.01);
    }
    kill(run.id, SIGINT);
    run = assert_finishes(0, run);
    assert_contains(run.output, "presented\n3 motes, ");
    assert_contains(run.output, " frames\nhash ");
}

TEST(a_game_that_fails_exits_with_1) {
    Program run = run_probe(1, "--set", "Probe.ending=ENDING_IN_FAILURE", "--hash");
    assert_string_equal(run.output, "50000 motes, 1 frames\n");
    assert_string_equal(run.errors, "error: the probe gave up\n");
    run = run_probe(1, "--set", "Probe.ending=ENDING_IN_LATE_FAILURE", "--frames=1");
    assert_string_equal(run.errors, "error: the report was lost\n");
}

TEST(check_runs_no_frame) {
    Program check = assert_exits(0, KEEL_COMMAND, "check", probe);
    assert_string_equal(check.output, "");
    assert_string_equal(check.errors, "probe has no errors\n");
}

TEST(reflect_lists_the_types_and_functions_of_the_project) {
    const char *listing = assert_exits(0, KEEL_COMMAND, "reflect", probe).output;
    assert_contains(listing, "struct Drift, 8 bytes, fragment\n"
                             "    /// How far it has come.\n"
                             "    float distance, default = 2, min = 0\n");
    assert_contains(listing, "    ENDING_IN_FAILURE = 1\n");
    assert_contains(listing, "class Probe : KeelWorldSubsystem");
    assert_contains(listing, "processor probe.travel(Drift *drift, const KeelFrame *frame), "
                             "phase = pre_physics, after = stir\n");
    assert_null(strstr(listing, "KeelLevel"));
    assert_contains(assert_exits(0, KEEL_COMMAND, "reflect", probe, "--type=Level").output,
                    "spawners");
    assert_contains(assert_exits(1, KEEL_COMMAND, "reflect", probe, "--type", "Drfit").errors,
                    "there is no type \"Drfit\"; did you mean \"Drift\"?");
}

TEST(reflect_prints_json_that_parses) {
    const char *json = assert_exits(0, KEEL_COMMAND, "reflect", probe, "--json").output;
    KeelDocument *document = keel_json_parse(json, strlen(json), NULL, NULL);
    assert_non_null(document);
    const KeelNode *types = keel_node_member(keel_document_root(document), "types");
    assert_int_equal(types->count, 3);
    const KeelNode *distance = keel_node_member(&types->items[0], "properties")->items;
    assert_string_equal(keel_node_member(distance, "name")->text, "distance");
    assert_string_equal(keel_node_member(distance, "default")->text, "2");
    assert_string_equal(keel_node_member(distance, "doc")->text, "How far it has come.");
    const KeelNode *functions = keel_node_member(keel_document_root(document), "functions");
    const KeelNode *options = keel_node_member(&functions->items[0], "options");
    assert_string_equal(keel_node_member(options, "add")->items[0].text, "Drift");
    keel_document_free(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_with_nothing_changed_prints_only_what_the_game_does),
        cmocka_unit_test(the_project_is_the_current_folder_by_default),
        cmocka_unit_test(level_and_settings_reach_the_game_as_text),
        cmocka_unit_test(the_hash_is_the_last_line_and_depends_on_the_seed_alone),
        cmocka_unit_test(realtime_waits_for_the_clock),
        cmocka_unit_test(an_interrupt_ends_the_game_cleanly),
        cmocka_unit_test(a_game_that_fails_exits_with_1),
        cmocka_unit_test(check_runs_no_frame),
        cmocka_unit_test(reflect_lists_the_types_and_functions_of_the_project),
        cmocka_unit_test(reflect_prints_json_that_parses),
    };
    return cmocka_run_group_tests(tests, build_probe, NULL);
}
