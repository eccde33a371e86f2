/// Keel as a user has it: installed, then moved to another folder.

#include "support/program.h"

#include <keel/core/platform/file.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *prefix, *keel, *hello;

static const char *victims(const char *project, const char *frames) {
    return assert_exits(0, keel, "run", project, "--headless", "--frames", frames).output;
}

static int install_and_move(void **state) {
    (void)state;
    setenv("XDG_CACHE_HOME", test_folder(), 1);
    const char *first = test_format("%s/prefix", test_folder());
    assert_exits(0, "cmake", "--install", KEEL_BINARY, "--prefix", first);
    prefix = test_format("%s/moved Keel", test_folder());
    assert_int_equal(rename(first, prefix), 0);
    keel = test_format("%s/bin/keel", prefix);
    hello = test_copy_project(KEEL_SOURCE "/samples/hello", "my hello");
    assert_exits(0, keel, "build", hello);
    return 0;
}

TEST(hello_counts_its_victims) {
    assert_string_equal(victims(hello, "120"), "300 victims\n");
    assert_string_equal(victims(hello, "700"), "1000 victims\n");
}

TEST(nothing_leads_back_to_the_checkout) {
    const char *build = test_format("%s/build", hello);
    assert_exits(1, "grep", "-rIlF", "-e", KEEL_SOURCE "/", "-e", KEEL_BINARY "/", prefix, build);
    assert_string_equal(assert_exits(0, "find", prefix, "-type", "l", "-lname", "/*").output, "");
    const char *libraries = assert_exits(0, "find", test_format("%s/bin", prefix), "-type", "f",
                                         "-exec", "ldd", "{}", "+")
                                .output;
    assert_contains(libraries, prefix);
    assert_null(strstr(libraries, KEEL_BINARY "/"));
}

TEST(the_example_beside_the_data_runs_unchanged) {
    const char *data = getenv("KEEL_DATA_DIR");
    const char *example =
        test_format("%s/../examples/hello", data ? data : KEEL_SOURCE "/../shared/data");
    if (!keel_folder_exists(example)) {
        print_message("this test needs %s; set KEEL_DATA_DIR\n", example);
        skip();
    }
    const char *copy = test_copy_project(example, "hello");
    assert_string_equal(victims(copy, "120"), "300 victims\n");
    assert_string_equal(victims(copy, "700"), "1000 victims\n");
}

TEST(each_fault_in_content_gives_file_line_and_cause) {
#define CONFIG "{\"$type\": \"EntityConfig\", \"id\": \"x\",\n"
    static const char *const cases[][2] = {
        {CONFIG "\"fragments\": [{\"$type\": \"Health\", \"vaule\": 1}]}",
         "did you mean \"value\"?"},
        {CONFIG "\"fragments\": [{\"$type\": \"Health\", \"value\": \"full\"}]}", "number"},
        {CONFIG "\"fragments\": [{\"$type\": \"Health\", \"value\": -1}]}", "min"},
        {CONFIG "\"parent\": \"wlaker\"}", "did you mean \"walker\"?"},
        {CONFIG "\"parent\": \"x\"}", "x -> x"},
        {CONFIG "\"fragments\": [{\"$ty", "cut off"},
    };
    for (size_t index = 0; index < KEEL_COUNT(cases); index++) {
        const char *file = test_write(hello, "content/faulty.json", cases[index][0]);
        Program check = assert_exits(1, keel, "check", hello);
        Program run = assert_exits(1, keel, "run", hello, "--headless", "--frames=1");
        assert_true(keel_file_remove(file, NULL));
        assert_contains(check.errors, test_format("%s:2:", file));
        assert_contains(strstr(check.errors, ": error: "), cases[index][1]);
        assert_string_equal(run.errors, check.errors);
        assert_string_equal(run.output, "");
    }
}

TEST(an_outside_cmake_project_finds_keel_and_keeps_its_own_main) {
    const char *build = test_folder();
    assert_exits(0, "cmake", "-GNinja", "-B", build, test_format("-DGAME=%s", hello),
                 test_format("-S%s/tests/project/host", KEEL_SOURCE),
                 test_format("-DCMAKE_C_COMPILER=%s", KEEL_COMPILER),
                 test_format("-DCMAKE_PREFIX_PATH=%s", prefix));
    assert_exits(0, "ninja", "-C", build);
    const char *host = test_format("%s/host", build);
    assert_string_equal(assert_exits(0, host).output, "120 frames\n");
    assert_string_equal(assert_exits(0, host, hello).output, "120 frames\n300 victims\n");
}

TEST(the_program_sample_counts_words_and_is_packaged_by_an_installed_keel) {
    const char *sample = test_copy_project(KEEL_SOURCE "/samples/program", "program");
    const char *package = test_folder();
    assert_exits(0, keel, "package", sample, "--program", "word_count", "--out", package);
    const char *text = test_write(sample, "text", "The cat, the hat.\n");
    assert_string_equal(assert_exits(0, test_format("%s/word_count", package), text).output,
                        "{\"total\":4,\"words\":{\"The\":2,\"cat\":1,\"hat\":1}}\n");
    assert_contains(assert_exits(1, keel, "run", sample, "--monolithic").errors,
                    "no game; name one, as in --program word_count");
}

TEST(a_built_project_is_clean_under_clangd) {
    static const char *const files[] = {"game.c", "game.h"};
    for (size_t index = 0; index < KEEL_COUNT(files); index++) {
        const char *check = test_format("--check=%s/source/game/%s", hello, files[index]);
        Program clangd = assert_exits(0, "clangd", check);
        assert_contains(clangd.errors, "Compile command from CDB");
        assert_contains(clangd.errors, "All checks completed, 0 errors");
    }
}

TEST(the_debugger_shows_names_strings_containers_and_entities) {
    const char *project = test_format("%s/it's new", test_folder());
    assert_exits(0, keel, "new", project);
    test_write(project, "source/game/values.c",
               "#include \"game.h\"\n"
               "KEEL_STARTUP()\n"
               "static void hold_values(void) {\n"
               "    KeelName name = keel_name(\"Sword\"), none = {0};\n"
               "    KeelString string = keel_string(\"a \\\"b\\\"\");\n"
               "    KeelEntity entity = {7, 2}; KeelText text = KEEL_TEXT_IN(\"door\", \"Open\");\n"
               "    KeelAny any = keel_any(KEEL_VALUE(Ball, .height = 3));\n"
               "    KEEL_ARRAY(int) array = {0};\n"
               "    KEEL_MAP(KeelName, int) map = {0};\n"
               "    KEEL_SET(KeelEntity) set = {0};\n"
               "    keel_array_add(&array, 4); keel_array_add(&array, 5);\n"
               "    keel_map_add(&map, name, 3); keel_set_add(&set, entity);\n"
               "    (void)none, (void)any, (void)text, keel_string_free(&string);\n"
               "}\n");
    Program gdb = assert_finishes(
        0, test_start(COMMAND(keel, "run", "--debugger", project, "--headless", "--debug"),
                      "break values.c:13\nrun\ninfo locals\nkill\nquit\n"));
    assert_contains(gdb.output, "name = \"Sword\"\n");
    assert_contains(gdb.output, "none = None\n");
    assert_contains(gdb.output, "string = \"a \\\"b\\\"\"\n");
    assert_contains(gdb.output, "entity = entity 7 (generation 2)\n");
    assert_contains(gdb.output, "text = \"Open\" (context \"door\")\n");
    assert_contains(gdb.output, "any = Ball {height = 3, speed = 0}\n");
    assert_contains(gdb.output, "array = array of 2 = {4, 5}\n");
    assert_contains(gdb.output, "map = map of 1 = {[\"Sword\"] = 3}\n");
    assert_contains(gdb.output, "set = set of 1 = {entity 7 (generation 2)}\n");
}

TEST(hello_goes_on_from_a_save_in_any_format_to_the_hash_of_one_run) {
#define RUN_HELLO keel, "run", hello, "--headless", "--hash"
    const char *expected = assert_exits(0, RUN_HELLO, "--frames=200").output;
    const char *folder = test_folder();
    const char *const formats[] = {"keel", "json", "xml"};
    for (size_t i = 0; i < KEEL_COUNT(formats); i++) {
        const char *save = test_format("%s/my saves/hello.%s", folder, formats[i]);
        assert_exits(0, RUN_HELLO, "--frames=100", "--save", save);
        Program rest = assert_exits(0, RUN_HELLO, "--frames=100", "--load", save);
        assert_string_equal(rest.output, expected);
        assert_string_equal(rest.errors, "");
    }
    assert_contains(assert_exits(1, RUN_HELLO, "--load", "absent.keel").errors, "absent.keel");
    assert_contains(assert_exits(2, RUN_HELLO, "--save", "slot.txt").errors, ".keel");
    const char *beneath_a_file = test_format("%s/slot.keel", test_write(folder, "file", ""));
    assert_contains(assert_exits(1, RUN_HELLO, "--frames=1", "--save", beneath_a_file).errors,
                    folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hello_counts_its_victims),
        cmocka_unit_test(nothing_leads_back_to_the_checkout),
        cmocka_unit_test(the_example_beside_the_data_runs_unchanged),
        cmocka_unit_test(each_fault_in_content_gives_file_line_and_cause),
        cmocka_unit_test(an_outside_cmake_project_finds_keel_and_keeps_its_own_main),
        cmocka_unit_test(the_program_sample_counts_words_and_is_packaged_by_an_installed_keel),
        cmocka_unit_test(a_built_project_is_clean_under_clangd),
        cmocka_unit_test(the_debugger_shows_names_strings_containers_and_entities),
        cmocka_unit_test(hello_goes_on_from_a_save_in_any_format_to_the_hash_of_one_run),
    };
    return cmocka_run_group_tests(tests, install_and_move, NULL);
}
