#include "support/test.h"

#include <keel/core/platform/process.h>

static KeelString output;

static int run(const char *flag, const char *value) {
    const char *arguments[] = {PROGRAM, flag, value, "--json", "/dev/stdout", NULL};
    KeelProcessDesc desc = {arguments, .output = KEEL_PROCESS_CAPTURE_ALL, .captured = &output};
    int exit_code = -1;
    keel_string_clear(&output);
    assert_true(keel_process_run(&desc, &exit_code, NULL));
    return exit_code;
}

TEST(the_sides_take_turns_and_the_best_run_of_each_counts) {
    assert_int_equal(run("--row", "counted"), 0);
    assert_contains(output.chars, "0.80   1.00 SHORT");
    assert_contains(output.chars,
                    "[\n  {\"name\": \"counted\", \"unit\": \"bytes\", \"keel\": 5, \"peer\": 4, "
                    "\"peer_name\": \"a \\u0022twin\\u0022\"}\n]\n");
}

TEST(a_missing_peer_is_named_and_skipped) {
    assert_int_equal(run("--group", "good"), 0);
    assert_contains(output.chars, "skipped");
    assert_contains(output.chars, "libabsent");
}

TEST(unequal_checksums_fail_their_row_and_no_other) {
    assert_int_equal(run("--runs", "5"), 1);
    assert_contains(output.chars, "cheat: the sides did different work: after run 5");
    assert_contains(output.chars, "[\n  {\"name\": \"counted\"");
}

TEST(an_unknown_group_lists_the_rows) {
    assert_int_equal(run("--group", "god"), 2);
    assert_contains(output.chars, "in the group good");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sides_take_turns_and_the_best_run_of_each_counts),
        cmocka_unit_test(a_missing_peer_is_named_and_skipped),
        cmocka_unit_test(unequal_checksums_fail_their_row_and_no_other),
        cmocka_unit_test(an_unknown_group_lists_the_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
