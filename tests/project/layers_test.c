#include "support/program.h"

#include <keel/core/base.h>

static Program check(const char *file, const char *header, int exit_code) {
    const char *folder = test_folder();
    test_write(folder, "include/keel/keel.h", "");
    test_write(folder, "include/keel/core/name.h", "");
    test_write(folder, "include/keel/serial/json.h", "");
    test_write(folder, "src/mass/chunk.h", "");
    test_write(folder, file, test_format("#include <stdio.h>\n#include %s\n", header));
    return assert_exits(exit_code, KEEL_SOURCE "/tools/lint/check_layers.sh", folder);
}

TEST(a_layer_may_use_those_before_it) {
    assert_string_equal(check("src/engine/a.c", "\"mass/chunk.h\"", 0).errors, "");
    assert_string_equal(check("src/mass/a.c", "<keel/core/name.h>", 0).errors, "");
    assert_string_equal(check("plugins/p/a.c", "<keel/keel.h>", 0).errors, "");
}

TEST(each_forbidden_include_is_named) {
    static const char *const cases[][3] = {
        {"src/core/a.c", "<keel/serial/json.h>", "core may not use serial"},
        {"src/core/a.c", "\"../mass/chunk.h\"", "core may not use mass"},
        {"include/keel/core/a.h", "<keel/keel.h>", "core may not use include/keel/keel.h"},
        {"src/mass/a.c", "<keel/serial/json.h>", "mass may not use serial"},
        {"plugins/p/a.c", "\"../../src/mass/chunk.h\"", "src/mass/chunk.h is private"},
        {"include/keel/mass/a.h", "\"mass/chunk.h\"", "src/mass/chunk.h is private"},
    };
    for (size_t index = 0; index < KEEL_COUNT(cases); index++) {
        assert_contains(check(cases[index][0], cases[index][1], 1).errors,
                        test_format("%s:2: error: %s", cases[index][0], cases[index][2]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_may_use_those_before_it),
        cmocka_unit_test(each_forbidden_include_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
