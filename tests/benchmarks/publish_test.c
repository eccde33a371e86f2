#include "support/program.h"

#include <keel/core/platform/process.h>

#define PAGE "above\n<!-- figures -->\nold\n<!-- end of figures -->\nbelow\n"

static void need_python(void) {
    KeelString python = keel_process_find_program("python3");
    bool is_installed = python.length > 0;
    keel_string_free(&python);
    if (!is_installed) {
        print_message("this test needs python3\n");
        skip();
    }
}

static Program publish(int exit_code, const char *folder, const char *figures) {
    return assert_exits(exit_code, "python3", SCRIPT, test_write(folder, "figures.json", figures),
                        "--page", test_write(folder, "page.md", PAGE), "--chart",
                        test_format("%s/a chart.svg", folder));
}

TEST(figures_become_a_table_and_bars_beside_their_goals) {
    need_python();
    const char *folder = test_folder();
    publish(0, folder,
            "[{\"name\": \"spawn_batch\", \"unit\": \"ns\", \"keel\": 2.5, \"peer\": 20, "
            "\"peer_name\": \"a|<b>\"},\n"
            " {\"name\": \"move_1m\", \"unit\": \"ns\", \"keel\": 2400, \"peer\": 1200, "
            "\"peer_name\": \"c\"}]");
    assert_string_equal(test_read(folder, "page.md"),
                        "above\n<!-- figures -->\n\n"
                        "![The ratio of each row](a%20chart.svg)\n\n"
                        "| Row | Keel | Peer | Unit | Ratio | Goal | Against |\n"
                        "|---|--:|--:|---|--:|--:|---|\n"
                        "| **mass** | | | | | | |\n"
                        "| `spawn_batch` | 2.50 | 20.0 | ns | 8.00 | 6 | a\\|\\<b> |\n"
                        "| **spine** | | | | | | |\n"
                        "| `move_1m` | 2,400 | 1,200 | ns | 0.500 | **short of 0.95** | c |\n"
                        "\n<!-- end of figures -->\nbelow\n");
    // A ratio of 1 lies at 340, and each doubling is 70 wide.
    const char *chart = test_read(folder, "a chart.svg");
    assert_contains(chart, "<rect x=\"410\" y=\"70\" width=\"157.5\" ");
    assert_contains(chart, "<rect x=\"357.5\" y=\"110\" width=\"52.5\" ");
    assert_contains(chart, ">a|&lt;b&gt;<");
}

TEST(bad_figures_leave_the_page_as_it_was) {
    need_python();
    static const char *const cases[][2] = {
        {"[\n{", "line 2"},
        {"[]", "it has no rows"},
        {"[1]", "this is not what keel_bench --json writes"},
        {"[{\"name\": \"gone\"}]", "no BENCH_ROW defines gone"},
        {"[{\"name\": \"move_1m\", \"unit\": \"ns\", \"keel\": 0, \"peer\": 1, \"peer_name\": "
         "\"c\"}]",
         "must be above zero"},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        const char *folder = test_folder(), *errors = publish(1, folder, cases[i][0]).errors;
        assert_contains(errors, "figures.json: error: ");
        assert_contains(errors, cases[i][1]);
        assert_string_equal(test_read(folder, "page.md"), PAGE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_become_a_table_and_bars_beside_their_goals),
        cmocka_unit_test(bad_figures_leave_the_page_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
