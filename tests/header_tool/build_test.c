#include "run_tool.h"

#include <string.h>

#define SOURCE "my gäme"
#define BUILD "the build"

static const char project[] =
    "cmake_minimum_required(VERSION 3.22)\n"
    "project(Game C)\n"
    "set(CMAKE_EXPORT_COMPILE_COMMANDS ON)\n"
    "add_executable(Keel::HeaderTool IMPORTED)\n"
    "set_target_properties(Keel::HeaderTool PROPERTIES IMPORTED_LOCATION [[" HEADER_TOOL "]])\n"
    "include([[" KEEL_SOURCE "/cmake/KeelReflect.cmake]])\n"
    "add_library(game MODULE)\n"
    "keel_reflect(game MODULE game LOADABLE\n"
    "  SOURCES \"a part/types.h\" other/types.h move.c local.c plain.c)\n"
    "target_include_directories(game PRIVATE [[" KEEL_SOURCE "/include]] [[" KEEL_BINARY
    "/include]])\n"
    "target_compile_definitions(game PRIVATE \"REAL=unsigned char\")\n"
    "target_compile_options(game PRIVATE -Wall -Wextra -Wpedantic -Werror)\n";

static const char move_source[] = "#include \"a part/types.h\"\n"
                                  "#include \"other/types.h\"\n"
                                  "KEEL_PROCESSOR(without = Dead)\n"
                                  "static void move(Place *place) { place->x++; }\n"
                                  "const KeelType *types(int i) {\n"
                                  "    return i ? KEEL_TYPE(Place) : KEEL_TYPE(Dead);\n"
                                  "}\n";

static const char *configure(const char *generator, const char *option) {
    const char *folder = test_folder();
    test_write(folder, SOURCE "/CMakeLists.txt", project);
    test_write(folder, SOURCE "/a part/size.h", "#define SIZE 2\n");
    test_write(folder, SOURCE "/a part/types.h",
               "#pragma once\n#include \"size.h\"\n#include <keel/keel.h>\n"
               "KEEL_STRUCT(fragment)\ntypedef struct Place { REAL x, y[SIZE]; } Place;\n"
               "#include \"a part/types.gen.h\"\n");
    test_write(folder, SOURCE "/other/types.h",
               "#pragma once\n#include <keel/keel.h>\n"
               "KEEL_STRUCT(tag)\ntypedef struct Dead Dead;\n#include \"other/types.gen.h\"\n");
    test_write(folder, SOURCE "/move.c", move_source);
    test_write(
        folder, SOURCE "/local.c",
        "#include <keel/keel.h>\n"
        "KEEL_CLASS()\ntypedef struct Score { KeelWorldSubsystem base; } Score;\n"
        "KEEL_FUNCTION(override = keel_subsystem_deinitialize)\n"
        "static void end(Score *score) { KEEL_SUPER(end)(score); (void)KEEL_TYPE(Score); }\n");
    test_write(folder, SOURCE "/plain.c", "int plain;\n");
    expect_success(run_in(folder, CMAKE, "-S", SOURCE, "-B", BUILD, "-G", generator,
                          ("-DCMAKE_C_COMPILER=" C_COMPILER), option));
    return folder;
}

static Ending build(const char *folder) {
    return run_in(folder, CMAKE, "--build", BUILD);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part)) {
        count++;
    }
    return count;
}

static void check_only_changes_are_reflected(const char *generator) {
    const char *folder = configure(generator, NULL);
    assert_int_equal(count_of(expect_success(build(folder)), "Reflecting"), 5);

    const char *output = expect_success(build(folder));
    assert_int_equal(count_of(output, "Reflecting") + count_of(output, "Joining"), 0);
    assert_int_equal(count_of(output, "Building"), 0);

    test_write(folder, SOURCE "/move.c", "#include \"a part/types.h\"\nKEEL_PROCESSOR() int x;\n");
    for (int attempt = 0; attempt < 2; attempt++) {
        Ending failure = build(folder);
        assert_int_not_equal(failure.code, 0);
        assert_contains(failure.output, SOURCE "/move.c:2:1: error: ");
    }

    test_write(folder, SOURCE "/move.c", move_source);
    output = expect_success(build(folder));
    assert_contains(output, "Reflecting move.c");
    assert_int_equal(count_of(output, "Reflecting"), 1);
    assert_int_equal(count_of(output, "Building"), 1);

    test_write(folder, SOURCE "/a part/size.h", "#define SIZE 3\n");
    output = expect_success(build(folder));
    assert_contains(output, "Reflecting a part/types.h");
    assert_int_equal(count_of(output, "Reflecting"), 2);
    KeelString tables = read_in(folder, BUILD "/game.gen/game/a part/types.h.gen.c");
    assert_contains(tables.chars, "\"uint8_t[3]\"");
    keel_string_free(&tables);

    assert_int_equal(count_of(expect_success(build(folder)), "Reflecting"), 0);
}

TEST(ninja_reflects_only_what_changed) {
    check_only_changes_are_reflected("Ninja");
}

TEST(make_reflects_only_what_changed) {
    if (!has_program("make")) {
        skip();
    }
    check_only_changes_are_reflected("Unix Makefiles");
}

TEST(a_module_compiles_as_one_file) {
    const char *folder = configure("Ninja", "-DCMAKE_UNITY_BUILD=ON");
    assert_int_equal(count_of(expect_success(build(folder)), "Building"), 1);
}

TEST(clangd_finds_the_originals_and_no_fault_in_them) {
    if (!has_program("clangd")) {
        skip();
    }
    const char *folder = configure("Ninja", NULL);
    expect_success(build(folder));
    const char *output = expect_success(
        run_in(folder, "clangd", "--compile-commands-dir=" BUILD, "--check=" SOURCE "/local.c"));
    assert_contains(output, "game_originals");
    assert_contains(output, " 0 errors");
    expect_success(run_in(folder, "clangd", "--compile-commands-dir=" BUILD,
                          "--check=" SOURCE "/other/types.h"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ninja_reflects_only_what_changed),
        cmocka_unit_test(make_reflects_only_what_changed),
        cmocka_unit_test(a_module_compiles_as_one_file),
        cmocka_unit_test(clangd_finds_the_originals_and_no_fault_in_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
