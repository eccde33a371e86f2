#include "support/program.h"

#include <string.h>

static const char *project;

static void add_file(int number, const char *text) {
    test_write(project, test_format("source/many/%02d.c", number), text);
}

static void describe_module(const char *descriptor) {
    test_write(project, "source/many/module.json", descriptor);
}

static bool builds_as_unity(const char *flag) {
    assert_exits(0, KEEL_COMMAND, "build", project, "--unity", flag);
    return strstr(test_read(project, "build/compile_commands.json"), "/Unity/unity_") != NULL;
}

static int create_project(void **state) {
    (void)state;
    project = test_folder();
    test_write(project, "project.json", "{\"name\": \"p\"}");
    return 0;
}

TEST(off_wins_over_on_whether_the_flag_or_the_descriptor_says_it) {
    add_file(1, "int one;");
    describe_module("{}");
    assert_true(builds_as_unity("on"));
    describe_module("{\"unity\": false}");
    assert_false(builds_as_unity("on"));
    describe_module("{\"unity\": \"on\"}");
    assert_true(builds_as_unity("auto"));
    assert_false(builds_as_unity("off"));
}

TEST(a_clash_names_both_places_and_the_switch_even_if_it_would_compile) {
    describe_module("{\"unity\": true}");
    add_file(1, "static int count;\n"
                "static int next(void);\n"
                "static int next(void) { return count++; }\n"
                "enum Side { LEFT };\n"
                "typedef struct { int x; } Node;\n"
                "typedef int Id;\n"
                "int one(void) { return next(); }");
    add_file(2, "\nstatic int count;\nint two(void) { return count++; }");
    const char *errors = assert_exits(1, KEEL_COMMAND, "build", project).errors;
    assert_contains(errors, "02.c:2:12: error: module 'many' is a unity build, and two of its "
                            "files define 'count'");
    assert_contains(errors, "01.c:1:12: note: the other is here");
    assert_contains(errors, "\"unity\": \"off\" in module.json or with --unity off");
    assert_null(strstr(errors, "'next'"));

    add_file(2, "static int next(void) { return 0; }\nenum Side { RIGHT, LEFT };\n"
                "typedef struct { int y; } Node;\ntypedef int Id;");
    errors = assert_exits(1, KEEL_COMMAND, "build", project).errors;
    assert_contains(errors, "define 'next'");
    assert_contains(errors, "define 'enum Side'");
    assert_contains(errors, "define 'LEFT'");
    assert_contains(errors, "define 'Node'");
    assert_null(strstr(errors, "'Id'"));
    assert_false(builds_as_unity("off"));
}

TEST(a_module_is_merged_from_32_source_files_and_headers_do_not_count) {
    describe_module("{}");
    test_write(project, "source/many/many.h", "");
    test_write(project, "source/few/module.json", "{}");
    test_write(project, "source/few/few.c", "int few;");
    for (int number = 1; number <= 31; number++) {
        add_file(number, test_format("int number_%d;", number));
    }
    assert_false(builds_as_unity("auto"));
    add_file(32, "int last;");
    assert_true(builds_as_unity("auto"));
    assert_null(strstr(test_read(project, "build/compile_commands.json"), "module_few.dir/Unity"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(off_wins_over_on_whether_the_flag_or_the_descriptor_says_it),
        cmocka_unit_test(a_clash_names_both_places_and_the_switch_even_if_it_would_compile),
        cmocka_unit_test(a_module_is_merged_from_32_source_files_and_headers_do_not_count),
    };
    return cmocka_run_group_tests(tests, create_project, NULL);
}
