#include "support/program.h"

#include <string.h>

static const char *crowd, *agents, *report;

#define CROWD(frames)                                                                              \
    KEEL_COMMAND, "run", crowd, "--headless", "--hash", "--threads=1", "--frames", frames,         \
        "--set", "Crowd.avoidance=true", "--set", agents, "--set", report, "--set",                \
        "Crowd.picture="

static int copy_crowd(void **state) {
    (void)state;
    crowd = test_copy_project(KEEL_SOURCE "/samples/crowd", "crowd");
    agents = test_format("Crowd.agents=%zu", test_size(3000, 20000));
    report = test_format("Crowd.report=%s/report.csv", crowd);
    return 0;
}

/// The run's output and its report, which is then emptied.
static const char *results_of(Program run) {
    const char *results = test_format("%s%s", run.output, test_read(crowd, "report.csv"));
    test_write(crowd, "report.csv", "");
    return results;
}

TEST(the_crowd_is_built_once_and_walks_the_same_on_one_two_and_four_ranks) {
    const char *frames = test_format("%zu", test_size(120, 5000));
    Program first = assert_exits(0, MPIEXEC, "-n", "4", CROWD(frames), "--cluster");
    assert_int_equal(test_occurrences(first.errors, "configuring"), 1);
    assert_int_equal(test_occurrences(first.errors, "lib/keel_module_crowd.so"), 1);
    assert_int_equal(test_occurrences(first.errors, "agents set off"), 1);
    const char *expected = results_of(first);
    assert_contains(expected, "row,distance\n0,");
    assert_contains(expected,
                    test_size(0, 1) ? "20000 of 20000 agents arrived" : " of 3000 agents arrived");
    assert_string_equal(results_of(assert_exits(0, MPIEXEC, "-n", "2", CROWD(frames), "--cluster")),
                        expected);
    assert_string_equal(results_of(assert_exits(0, CROWD(frames), "--cluster")), expected);
    assert_string_equal(results_of(assert_exits(0, CROWD(frames))), expected);
}

TEST(a_run_checkpointed_on_four_ranks_and_finished_on_two_ends_the_same) {
    const char *folder = test_folder(), *expected = results_of(assert_exits(0, CROWD("100")));
    assert_exits(0, MPIEXEC, "-n", "4", CROWD("45"), "--cluster", "--checkpoint", folder, "--set",
                 "KeelCluster.checkpoint_frames=40");
    assert_string_equal(results_of(assert_exits(0, MPIEXEC, "-n", "2", CROWD("60"), "--cluster",
                                                "--restart", folder)),
                        expected);

    const char *save = test_format("%s/whole.keel", folder);
    assert_contains(
        assert_exits(1, MPIEXEC, "-n", "2", CROWD("40"), "--cluster", "--save", save).errors,
        "--checkpoint");
    assert_exits(0, CROWD("40"), "--save", save);
    assert_string_equal(
        results_of(assert_exits(0, MPIEXEC, "-n", "2", CROWD("60"), "--cluster", "--load", save)),
        expected);
}

TEST(without_mpi_the_flag_says_what_to_install) {
    const char *project = test_folder();
    test_write(project, "project.json", "{\"name\": \"bare\"}");
    test_write(project, "no_mpi.cmake", "set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)\n");
    const char *hide = test_format("CMAKE_TOOLCHAIN_FILE=%s/no_mpi.cmake", project);
    assert_exits(0, "env", hide, KEEL_COMMAND, "run", project, "--headless", "--frames=1");
    assert_contains(
        assert_exits(1, "env", hide, KEEL_COMMAND, "run", project, "--headless", "--cluster")
            .errors,
        "libmpich-dev");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_crowd_is_built_once_and_walks_the_same_on_one_two_and_four_ranks),
        cmocka_unit_test(a_run_checkpointed_on_four_ranks_and_finished_on_two_ends_the_same),
        cmocka_unit_test(without_mpi_the_flag_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, copy_crowd, NULL);
}
