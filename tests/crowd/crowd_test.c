#include "navigation/shared_maps.h"
#include "support/program.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/process.h>

#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define YARD "type octile\nheight 3\nwidth 7\nmap\n..@..@.\n..@..@.\n.....@.\n"
#define ROUND_THE_WALL "0 yard.map 7 3 0 0 4 0 0\n"
#define ALREADY_THERE "0 yard.map 7 3 1 1 1 1 0\n"
#define WALLED_OFF "0 yard.map 7 3 0 0 6 0 0\n"
#define INTO_THE_WALL "0 yard.map 7 3 0 0 2 0 0\n"

/// The copy of the sample, which all tests share so that it is built once.
static const char *project;

/// Runs the crowd with the flags, and checks its exit code.
#define run(exit_code, ...)                                                                        \
    assert_exits(exit_code, KEEL_COMMAND, "run", project, "--headless", __VA_ARGS__)

/// Likewise on the files "map" and "scenario", with a report. The first flag is a setting.
#define run_on_files(exit_code, ...)                                                               \
    run(exit_code, "--set", "Crowd.map=map", "--set", "Crowd.scenario=scenario", "--set",          \
        "Crowd.report=report", "--set", __VA_ARGS__)

static const char *report(void) {
    return test_read(".", "report");
}

static uint64_t hash_of(Program crowd) {
    const char *line = strstr(crowd.output, "\nhash ");
    assert_int_equal(line ? strlen(line) : 0, strlen("\nhash 0123456789abcdef\n"));
    return strtoull(line + strlen("\nhash "), NULL, 16);
}

/// The distance on the report's line for `row`. It moves `cursor` from the line before to that one.
static double next_distance(char **cursor, size_t row) {
    *cursor = strchr(*cursor, '\n');
    assert_int_equal(strtoul(*cursor, cursor, 10), row);
    assert_int_equal(**cursor, ',');
    assert_in_range((*cursor)[1], '0', '9');
    return strtod(*cursor + 1, cursor);
}

TEST(by_default_100000_agents_cross_a_generated_city) {
    Program crowd = run(0, "--frames", test_size(0, 1) ? "100000" : "10");
    assert_contains(crowd.errors, "100000 agents set off");
    assert_contains(crowd.output, test_size(0, 1) ? "100000 of 100000" : " of 100000 agents");
    int width = 0, height = 0;
    assert_true(stbi_info("crowd.png", &width, &height, NULL));
    assert_int_equal(width, 960);
    assert_int_equal(height, 540);
}

TEST(the_run_shows_progress_and_ends_when_all_have_arrived) {
    Program crowd = run(0, "--set", "Crowd.agents=200");
    assert_contains(crowd.errors, " walking, ");
    assert_contains(crowd.output, "200 of 200 agents arrived");
    assert_null(strstr(crowd.output, "walking"));
}

TEST(a_start_on_its_goal_gives_0_and_an_unreachable_goal_nothing) {
    test_write(".", "scenario",
               "version 1\n" ROUND_THE_WALL ALREADY_THERE WALLED_OFF INTO_THE_WALL);
    Program crowd = run_on_files(0, "Crowd.agents=0");
    assert_string_equal(report(), "row,distance\n0,6.8284\n1,0.0000\n2,\n3,\n");
    assert_contains(crowd.output, "2 of 4 agents arrived");
    assert_contains(crowd.output, "2 had no way");
}

TEST(a_run_in_which_nobody_can_arrive_ends) {
    test_write(".", "scenario", "version 1\n" WALLED_OFF);
    Program crowd = run_on_files(0, "Crowd.agents=5");
    assert_string_equal(report(), "row,distance\n0,\n");
    assert_contains(crowd.output, "0 of 5 agents arrived");
}

TEST(agents_are_dealt_round_the_rows) {
    test_write(".", "scenario", "version 1\n" ROUND_THE_WALL WALLED_OFF ALREADY_THERE);
    Program crowd = run_on_files(0, "Crowd.agents=301");
    assert_contains(crowd.output, "201 of 301 agents arrived");
    assert_contains(crowd.output, "walked 690 cells"); // 101 times 6.83
    assert_string_equal(report(), "row,distance\n0,6.8284\n1,\n2,0.0000\n");

    run_on_files(0, "Crowd.agents=1");
    assert_string_equal(report(), "row,distance\n0,6.8284\n");
}

TEST(a_map_without_a_scenario_gets_random_trips) {
    Program crowd = run(0, "--set", "Crowd.map=map", "--set", "Crowd.agents=50");
    assert_contains(crowd.output, "50 of 50 agents arrived");

    test_write(".", "map", "type octile\nheight 1\nwidth 1\nmap\n@\n");
    crowd = run(1, "--set", "Crowd.map=map");
    assert_contains(crowd.errors, "too little ground");
}

TEST(the_picture_is_lit_where_agents_walked_and_nowhere_else) {
    test_write(".", "scenario", "version 1\n0 yard.map 7 3 0 2 4 2 0\n");
    run_on_files(0, "Crowd.agents=20", "--set", "Crowd.picture=wo sie gingen ü.png");
    int width = 0, height = 0;
    uint8_t(*pixels)[7][3] = (void *)stbi_load("wo sie gingen ü.png", &width, &height, NULL, 3);
    assert_int_equal(width, 7);
    assert_int_equal(height, 3);
    const uint8_t *wall = pixels[0][5], *untrodden = pixels[0][6];
    assert_memory_not_equal(wall, untrodden, 3);
    for (int x = 1; x <= 4; x++) {
        assert_memory_equal(pixels[1][x], x == 2 ? wall : untrodden, 3);
        assert_true(pixels[2][x][0] > 2 * untrodden[0]);
    }
    stbi_image_free(pixels);
}

TEST(bad_input_names_its_place_and_writes_nothing) {
    test_write(".", "scenario", "version 1\n" ROUND_THE_WALL "0 yard.map 7 3 0 0 7 0 0\n");
    Program crowd = run_on_files(1, "Crowd.agents=0");
    assert_contains(crowd.errors, "scenario:3:20: error: the goal x is \"7\"");
    assert_string_equal(crowd.output, "");

    test_write(".", "map", "type octile\nheight 2\nwidth 2\nmap\n..\n.?\n");
    crowd = run_on_files(1, "Crowd.agents=0");
    assert_contains(crowd.errors, "map:6:2: error: '?' is no terrain");

    crowd = run(1, "--set", "Crowd.map=absent.map");
    assert_contains(crowd.errors, "absent.map");
    crowd = run(1, "--set", "Crowd.scenario=scenario");
    assert_contains(crowd.errors, "set Crowd.map");
    crowd = run(1, "--set", "Crowd.agents=-1");
    assert_contains(crowd.errors, "agents");

    assert_false(keel_file_exists("report") || keel_file_exists("crowd.png"));
}

TEST(a_crowd_without_its_content_says_so) {
    const char *content = test_format("%s/content", project);
    assert_exits(0, "mv", content, "content");
    Program crowd = run(1, "--set", "Crowd.map=map");
    assert_exits(0, "mv", "content", content);
    assert_contains(crowd.errors, "needs an EntityConfig \"pedestrian\"");
}

TEST(a_report_or_picture_that_cannot_be_written_fails_the_run) {
    Program crowd = run_on_files(1, "Crowd.report=absent/report.csv");
    assert_contains(crowd.errors, "absent/report.csv");
    assert_true(keel_file_exists("crowd.png"));

    crowd = run_on_files(1, "Crowd.picture=absent/crowd.png", "--frames", "2");
    assert_contains(crowd.errors, "absent/crowd.png");
    assert_true(keel_file_exists("report"));
}

TEST(the_hash_follows_the_seed_but_not_threads_instruction_set_or_outputs) {
    const char *agents = test_size(0, 1) ? "Crowd.agents=100000" : "Crowd.agents=10000";
    const char *frames = test_size(0, 1) ? "100000" : "60";
#define HASH_WITH(...) hash_of(run(0, "--hash", "--set", agents, "--frames", frames, __VA_ARGS__))
    uint64_t expected = HASH_WITH("--threads", "1");
    assert_int_equal(HASH_WITH("--threads", "2", "--set", "Crowd.picture="), expected);
    assert_int_equal(HASH_WITH("--threads", "7", "--set", "Crowd.report=report"), expected);
    assert_int_not_equal(HASH_WITH("--seed", "12345"), expected);
    setenv("KEEL_SIMD", "baseline", 1);
    assert_int_equal(HASH_WITH("--threads", "2"), expected);
    unsetenv("KEEL_SIMD");
}

TEST(avoidance_has_a_hash_of_its_own_on_any_threads_and_instruction_set) {
    const char *agents = "Crowd.agents=3000", *frames = "30", *on = "Crowd.avoidance=true";
    uint64_t expected = HASH_WITH("--set", on, "--threads", "1");
    assert_int_not_equal(HASH_WITH("--threads", "1"), expected);
    setenv("KEEL_SIMD", "baseline", 1);
    assert_int_equal(HASH_WITH("--set", on, "--threads", "7"), expected);
    unsetenv("KEEL_SIMD");
}

/// Puts the map here, with every `stride`th row of its scenario.
static void use_shared_map(const SharedMap *shared, size_t stride, bool zero_lengths) {
    assert_exits(0, "ln", "-sf", shared->map.chars, "map");
    KeelString contents = {0};
    assert_true(keel_file_read(shared->scenario.chars, &contents, NULL));
    KeelStrings lines = keel_string_split(&contents, "\n");
    KeelString text = keel_string_format("%s\n", lines.items[0].chars);
    for (size_t row = 0; row < shared->lengths.count; row += stride) {
        char *line = lines.items[row + 1].chars;
        if (zero_lengths) {
            memcpy(strrchr(line, '\t'), "\t0", sizeof "\t0");
        }
        keel_string_append_format(&text, "%s\n", line);
    }
    test_write(".", "scenario", text.chars);
    keel_string_free(&text);
    keel_strings_free(&lines);
    keel_string_free(&contents);
}

TEST(agents_walk_the_published_lengths_on_real_maps) {
    const char *names[] = {"Berlin_1_256", "Paris_0_1024", "brc202d"};
    size_t stride = test_size(20, 1);
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        SharedMap shared = shared_map_open(names[i]);
        use_shared_map(&shared, stride, false);
        run_on_files(0, "Crowd.agents=0");
        char *cursor = (char *)report();
        for (size_t row = 0; row < shared.lengths.count; row += stride) {
            double walked = next_distance(&cursor, row / stride);
            if (fabs(walked - shared.lengths.items[row]) > 0.01) {
                fail_msg("row %zu of %s: walked %f, not %f", row, names[i], walked,
                         shared.lengths.items[row]);
            }
        }
        assert_string_equal(cursor, "\n");

        const char *with_lengths = report();
        use_shared_map(&shared, stride, true);
        run_on_files(0, "Crowd.agents=0");
        assert_string_equal(report(), with_lengths);
        shared_map_close(&shared);
    }
}

TEST(the_report_is_partial_after_ten_frames) {
    test_write(".", "map", "type octile\nheight 1\nwidth 25\nmap\n.........................\n");
    test_write(".", "scenario", "version 1\n0 m 25 1 0 0 24 0 24\n0 m 25 1 0 0 2 0 2\n");
    Program crowd = run_on_files(0, "Crowd.agents=0", "--frames", "10");
    assert_contains(crowd.output, "1 of 2 agents arrived in 10 frames");
    char *cursor = (char *)report();
    // A sixth of a second, at 36 to 60 cells a second.
    assert_float_equal(next_distance(&cursor, 0), 8, 2);
    assert_float_equal(next_distance(&cursor, 1), 2, 1e-4);
}

static int copy_sample(void **state __attribute__((unused))) {
    project = test_copy_project(KEEL_SOURCE "/samples/crowd", "my crowd");
    return 0;
}

static int enter_new_folder(void **state __attribute__((unused))) {
    const char *folder = test_folder();
    test_write(folder, "map", YARD);
    test_write(folder, "scenario", "version 1\n" ROUND_THE_WALL);
    return chdir(folder);
}

#define IN_NEW_FOLDER(test) cmocka_unit_test_setup(test, enter_new_folder)

TEST(an_output_never_replaces_another_file_of_the_run) {
    test_write(".", "map", YARD);
    test_write(".", "scenario", "version 1\n" ROUND_THE_WALL);
    assert_contains(run_on_files(1, "Crowd.report=./scenario").errors,
                    "Crowd.report and Crowd.scenario are both");
    assert_contains(run_on_files(1, "Crowd.picture=map").errors, "Crowd.picture and Crowd.map");
    assert_contains(run_on_files(1, "Crowd.picture=report").errors, "give each its own file");
    assert_string_equal(test_read(".", "map"), YARD);
    assert_string_equal(test_read(".", "scenario"), "version 1\n" ROUND_THE_WALL);
}

TEST(clangd_finds_no_fault_in_the_header) {
    KeelString clangd = keel_process_find_program("clangd");
    bool is_installed = clangd.length > 0;
    keel_string_free(&clangd);
    if (!is_installed) {
        skip();
    }
    run(0, "--frames", "0", "--set", "Crowd.agents=1");
    assert_exits(0, "clangd", test_format("--check=%s/source/crowd/crowd.h", project));
}

TEST(a_saved_crowd_goes_on_in_a_new_process_to_the_hash_of_one_run) {
#define SMALL_CROWD "--set=Crowd.picture=", "--set=Crowd.agents=600", "--set=Crowd.avoidance=true"
    uint64_t expected = hash_of(run(0, SMALL_CROWD, "--frames=200", "--hash"));
    const char *const saves[] = {"crowd.keel", "crowd.json", "crowd.xml"};
    for (size_t i = 0; i < KEEL_COUNT(saves); i++) {
        run(0, SMALL_CROWD, "--frames=100", "--save", saves[i]);
        Program rest = run(0, "--set=Crowd.picture=", "--load", saves[i], "--frames=100", "--hash");
        assert_int_equal(hash_of(rest), expected);
    }
}

TEST(a_screenshot_brings_in_the_viewer_and_leaves_the_hash_alone) {
    uint64_t hash = hash_of(run(0, "--set=Crowd.agents=50", "--frames=5", "--hash"));
    assert_int_equal(hash_of(run(0, "--set=Crowd.agents=50", "--frames=5", "--hash", "--screenshot",
                                 "view.png", "--set=KeelViewer.width=200")),
                     hash);
    int width = 0, height = 0;
    assert_true(stbi_info("view.png", &width, &height, NULL));
    assert_true(width == 200 && height == 720);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(by_default_100000_agents_cross_a_generated_city),
        IN_NEW_FOLDER(the_run_shows_progress_and_ends_when_all_have_arrived),
        IN_NEW_FOLDER(a_start_on_its_goal_gives_0_and_an_unreachable_goal_nothing),
        IN_NEW_FOLDER(a_run_in_which_nobody_can_arrive_ends),
        IN_NEW_FOLDER(agents_are_dealt_round_the_rows),
        IN_NEW_FOLDER(a_map_without_a_scenario_gets_random_trips),
        IN_NEW_FOLDER(the_picture_is_lit_where_agents_walked_and_nowhere_else),
        IN_NEW_FOLDER(bad_input_names_its_place_and_writes_nothing),
        IN_NEW_FOLDER(a_report_or_picture_that_cannot_be_written_fails_the_run),
        IN_NEW_FOLDER(the_hash_follows_the_seed_but_not_threads_instruction_set_or_outputs),
        IN_NEW_FOLDER(avoidance_has_a_hash_of_its_own_on_any_threads_and_instruction_set),
        IN_NEW_FOLDER(agents_walk_the_published_lengths_on_real_maps),
        IN_NEW_FOLDER(the_report_is_partial_after_ten_frames),
        IN_NEW_FOLDER(a_crowd_without_its_content_says_so),
        IN_NEW_FOLDER(an_output_never_replaces_another_file_of_the_run),
        IN_NEW_FOLDER(clangd_finds_no_fault_in_the_header),
        IN_NEW_FOLDER(a_saved_crowd_goes_on_in_a_new_process_to_the_hash_of_one_run),
        IN_NEW_FOLDER(a_screenshot_brings_in_the_viewer_and_leaves_the_hash_alone),
    };
    return cmocka_run_group_tests(tests, copy_sample, NULL);
}
