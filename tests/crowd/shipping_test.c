#include "support/program.h"

#define PLAY                                                                                       \
    "--headless", "--hash", "--frames=40", "--set=Crowd.agents=3000", "--set=Crowd.picture="

TEST(the_hash_is_the_same_modular_monolithic_unity_and_packaged) {
    const char *crowd = test_copy_project(KEEL_SOURCE "/samples/crowd", "my crowd");
    const char *modular = assert_exits(0, KEEL_COMMAND, "run", crowd, PLAY).output;
    assert_contains(modular, "\nhash ");
    assert_string_equal(assert_exits(0, KEEL_COMMAND, "run", crowd, "--unity=on", PLAY).output,
                        modular);
    assert_string_equal(assert_exits(0, KEEL_COMMAND, "run", crowd, "--monolithic", PLAY).output,
                        modular);

    const char *package = test_folder();
    assert_exits(0, KEEL_COMMAND, "package", crowd, "--out", package);
    assert_exits(0, "rm", "-r", crowd);
    assert_string_equal(assert_exits(0, test_format("%s/crowd", package), PLAY).output, modular);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_is_the_same_modular_monolithic_unity_and_packaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
