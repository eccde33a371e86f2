#include "support/program.h"

#include <keel/core/platform/file.h>

static const struct {
    const char *name, *output;
} samples[] = {
    {"batches", "10000 houses\n3000 catch fire\n7000 are repaired\n3000 burn down\n7000 stand\n"},
    {"change_detection",
     "frame 0: redraw 10\nframe 0: redraw 500\nframe 2: redraw 475\nthe boss has 475\n"},
    // 17 - 7 - 3 - 7; the last hit finds nobody.
    {"events",
     "hit for 7, 10 left\nhit for 3, 7 left\nhit for 7, 0 left\nthe ogre fell after 2 frames\n"},
    // 20 + 5 and 100 + 5.
    {"observers", "25 coins drop\n105 coins end with the world\n"},
    {"ordering", "think, steer, move, clean up\nthink, steer, move, draw paths, clean up\n"},
    {"owned_memory", "born, sailed\nborn\n"},
    // 100 + 20 + 1.
    {"parents", "the sword is at 121\nthe horse carries 1\n1 left\n"},
    // (103 - 3) / 2, then (50 - 10) / 2.
    {"processor_classes", "health 50\nhealth 20\npoison dealt 13\n"},
    // 10 + (10 + 5) + 40, then without the 40.
    {"queries", "3 enemies of strength 65\n2 enemies of strength 25\n"},
    // Alarms at 0 and 2, and relief 3 seconds after each.
    {"signals", "0 s: guard 7 hears the alarm\n2 s: guard 42 hears the alarm\n"
                "3 s: guard 7 is relieved\n5 s: guard 42 is relieved\n"},
    // The wolves are 5 and 6 away, then 4.1 and 2, then 6.4 and 2, then 9.8 and 6.
    {"spatial_grid", "the sheep at 0 sees 1\nthe sheep at 4 sees 2\nthe sheep at 8 sees 1\n"
                     "the sheep at 12 sees 0\n"},
    {"spawners", "trees: (0, 0) (10, 0) (0, 10) (10, 10)\nsteps: (0, 0) (1, 2) (2, 4) (3, 6)\n"
                 "4 trees felled\n4 steps left\n"},
};

TEST(each_sample_prints_what_follows_from_its_source) {
    for (size_t i = 0; i < KEEL_COUNT(samples); i++) {
        Program sample = assert_exits(0, test_format("%s/sample_%s", PROGRAMS, samples[i].name));
        assert_string_equal(sample.output, samples[i].output);
        assert_string_equal(sample.errors, "");
    }
}

TEST(a_config_inherits_its_parents_height_and_changes_its_trait) {
    const char *project = test_copy_project(SOURCES "/traits", "traits");
    assert_string_equal(
        assert_exits(0, KEEL_COMMAND, "run", project, "--headless", "--frames=2").output,
        "up by 1 to 11\nup by 5 to 15\nup by 1 to 12\nup by 5 to 20\n");
}

TEST(every_sample_is_tested_and_listed) {
    KeelStrings sources = {0};
    assert_true(keel_folder_list(SOURCES, &sources, NULL));
    size_t count = 0;
    for (size_t i = 0; i < sources.count; i++) {
        if (keel_string_ends_with(&sources.items[i], ".c")) {
            assert_contains(test_read(SOURCES, "README.md"),
                            test_format("(%s)", sources.items[i].chars));
            count++;
        }
    }
    assert_int_equal(count, KEEL_COUNT(samples));
    keel_strings_free(&sources);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_prints_what_follows_from_its_source),
        cmocka_unit_test(a_config_inherits_its_parents_height_and_changes_its_trait),
        cmocka_unit_test(every_sample_is_tested_and_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
