// The town, and its mod, as a user runs them.
#include "support/program.h"

#include <keel/core/platform/file.h>
#include <keel/serial/json.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MEADOW_SIDE 72

/// The copy of the sample, which all tests share so that it is built once.
static const char *project;

/// Settings: the whole town for a soak, and otherwise a few villages on a small map.
static const char *map, *villagers;

static const char *frames;

/// A unity build takes less time.
#define PLAY KEEL_COMMAND, "run", project, "--unity", "on", "--headless"

#define run(...) assert_exits(0, PLAY, "--hash", "--set", map, "--set", villagers, __VA_ARGS__)

/// A row of the summary.
typedef struct Goods {
    int64_t made, used, carried, stocked;
} Goods;

static Goods goods_in(Program town, const char *item) {
    char *row = strstr(town.output, test_format("\n%s ", item));
    Goods goods = {0};
    if (row) {
        goods.made = strtoll(row + strlen(item) + 1, &row, 10);
        goods.used = strtoll(row, &row, 10);
        goods.carried = strtoll(row, &row, 10);
        goods.stocked = strtoll(row, &row, 10);
    }
    return goods;
}

static const char *hash_of(Program town) {
    assert_contains(town.output, "hash ");
    return test_format("%.21s", strstr(town.output, "hash "));
}

/// How many of the item a save has in its stacks. What a craft has taken in is used up.
static int64_t count_held(const KeelNode *node, const char *item) {
    bool has_parts = node->kind == KEEL_NODE_ARRAY || node->kind == KEEL_NODE_OBJECT;
    if (!has_parts || (node->key && strcmp(node->key, "inputs") == 0)) {
        return 0;
    }
    const char *id = keel_node_string(keel_node_member(node, "item"));
    if (id && keel_node_member(node, "wear")) {
        bool is_wanted = strcmp(id, item) == 0;
        return is_wanted ? strtoll(keel_node_member(node, "count")->text, NULL, 10) : 0;
    }
    int64_t count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        count += count_held(&node->items[i], item);
    }
    return count;
}

static void assert_books_balance(Program town, const char *save, const char *const *items) {
    KeelDocument *document = keel_json_parse_file(save, NULL);
    assert_non_null(document);
    for (; *items; items++) {
        Goods goods = goods_in(town, *items);
        const char *id = test_format("KeelItemDefinition:%s", *items);
        assert_true(goods.used > 0);
        assert_int_equal(goods.made - goods.used, count_held(keel_document_root(document), id));
        assert_int_equal(goods.made - goods.used, goods.carried + goods.stocked);
    }
    keel_document_free(document);
}

/// `flag` is one more for each run.
static void assert_threads_do_not_matter(const char *flag) {
    const char *alone = run(flag, "--frames", frames, "--threads", "1").output;
    assert_string_equal(run(flag, "--frames", frames, "--threads", "2").output, alone);
    assert_string_equal(run(flag, "--frames", frames, "--threads", "7").output, alone);
}

static void assert_a_save_goes_on(const char *flag, int half, const char *const *saves) {
    const char *whole = run(flag, "--frames", test_format("%d", 2 * half)).output;
    for (; *saves; saves++) {
        Program first = run(flag, "--frames", test_format("%d", half), "--save", *saves);
        assert_null(strstr(whole, hash_of(first)));
        assert_string_equal(run(flag, "--frames", test_format("%d", half), "--load", *saves).output,
                            whole);
    }
}

TEST(by_default_20000_villagers_settle_on_an_island) {
    Program town = assert_exits(0, PLAY, "--frames", "2");
    assert_contains(town.output, "20000 villagers in ");
    assert_contains(town.output, " have 800000 coins");
}

TEST(the_hash_and_the_summary_are_equal_on_1_2_and_7_threads) {
    assert_threads_do_not_matter("--seed=0");
}

TEST(goods_made_less_goods_used_are_the_goods_held) {
    Program town = run("--frames", "2000", "--save", "end.json");
    assert_books_balance(town, "end.json", COMMAND("wheat", "wood", "apple", "flour", "bread"));
}

TEST(a_change_to_the_trees_file_alone_changes_what_villagers_do) {
    const char *trees = test_read(project, "content/trees.json");
    const char *eat = strstr(trees, "\"name\": \"Eat\"");
    assert_non_null(eat);
    test_write(project, "content/trees.json",
               test_format("%.*s\"disabled\": true, %s", (int)(eat - trees), trees, eat));
    Goods fasting = goods_in(run("--frames", frames), "apple");
    test_write(project, "content/trees.json", trees);
    assert_true(fasting.made > 0);
    assert_int_equal(fasting.used, 0);
    assert_true(goods_in(run("--frames", frames), "apple").used > 0);
}

TEST(a_save_in_each_format_goes_on_as_if_it_had_never_stopped) {
    assert_a_save_goes_on("--seed=0", 100, COMMAND("town.keel", "town.json", "town.xml"));
    assert_a_save_goes_on("--seed=0", 700, COMMAND("busy.keel")); // All trades are at work by then.
}

TEST(a_map_with_no_room_for_a_village_is_refused) {
    test_write(".", "yard.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n");
    Program town = assert_exits(1, PLAY, "--frames", "1", "--set", "Town.map=yard.map");
    assert_contains(town.errors, "yard.map");
    assert_contains(town.errors, "no room for a village");
}

TEST(a_save_whose_map_was_edited_out_of_shape_is_refused) {
    run("--frames", "1", "--save", "bent.json");
    const char *save = test_read(".", "bent.json"), *heights = strstr(save, "\"heights\": [");
    assert_non_null(heights);
    heights += strlen("\"heights\": [");
    test_write(".", "bent.json", test_format("%.*s0,%s", (int)(heights - save), save, heights));
    assert_contains(assert_exits(1, PLAY, "--frames", "1", "--load", "bent.json").errors,
                    "one value for each cell");
}

TEST(the_town_builds_and_runs_without_the_mod_and_without_lua) {
    assert_int_equal(goods_in(run("--frames", frames), "honey").made, 0);
    assert_true(keel_file_exists(test_format("%s/build/release/lib/keel_module_town.so", project)));
    assert_false(keel_file_exists(test_format("%s/build/release/lib/keel_module_lua.so", project)));
}

TEST(the_mods_task_makes_honey_that_is_traded_and_eaten) {
    Program town = run("--bees", "--frames", "2000", "--save", "bees.json");
    assert_books_balance(town, "bees.json", COMMAND("honey", "apple"));
    assert_contains(town.output, " stung ");
    assert_null(strstr(town.output, " stung 0 "));
    assert_null(strstr(town.errors, "error"));
}

static double total_fatigue(const char *save) {
    double total = 0;
    for (const char *at = test_read(".", save); (at = strstr(at, "\"fatigue\":"));) {
        at += strlen("\"fatigue\":");
        total += strtod(at, NULL);
    }
    return total;
}

TEST(the_mods_effect_puts_off_sleep) {
    const char *file = "plugins/bees/content/bees.json", *content = test_read(project, file);
    const char *effect = "\"Invigorate\", \"amount\": 0.5", *at = strstr(content, effect);
    assert_non_null(at);
    test_write(
        project, file,
        test_format("%.*s\"Invigorate\"%s", (int)(at - content), content, at + strlen(effect)));
    run("--bees", "--frames", "900", "--save", "weak.json");
    test_write(project, file, content);
    run("--bees", "--frames", "900", "--save", "strong.json");
    assert_true(total_fatigue("strong.json") < total_fatigue("weak.json"));
}

TEST(the_mod_is_deterministic_and_survives_a_save) {
    assert_threads_do_not_matter("--bees");
    assert_a_save_goes_on("--bees", 400, COMMAND("bees.keel", "bees.json", "bees.xml"));
}

/// Open ground, with a grove in it to walk round.
static void write_meadow(void) {
    KeelString text =
        keel_string_format("type octile\nheight %d\nwidth %d\nmap\n", MEADOW_SIDE, MEADOW_SIDE);
    for (int y = 0; y < MEADOW_SIDE; y++) {
        for (int x = 0; x < MEADOW_SIDE; x++) {
            keel_string_append_char(&text, x / 6 == 4 && y / 6 == 5 ? 'T' : '.');
        }
        keel_string_append_char(&text, '\n');
    }
    test_write(".", "meadow.map", text.chars);
    keel_string_free(&text);
}

static int set_up(void **state) {
    (void)state;
    project = test_copy_project(KEEL_SOURCE "/samples/town", "town");
    assert_int_equal(chdir(test_folder()), 0);
    write_meadow();
    bool is_soak = test_size(0, 1);
    map = is_soak ? "Town.map=" : "Town.map=meadow.map";
    villagers = is_soak ? "Town.villagers=20000" : "Town.villagers=1000";
    frames = is_soak ? "2000" : "800";
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_20000_villagers_settle_on_an_island),
        cmocka_unit_test(the_hash_and_the_summary_are_equal_on_1_2_and_7_threads),
        cmocka_unit_test(goods_made_less_goods_used_are_the_goods_held),
        cmocka_unit_test(a_change_to_the_trees_file_alone_changes_what_villagers_do),
        cmocka_unit_test(a_save_in_each_format_goes_on_as_if_it_had_never_stopped),
        cmocka_unit_test(a_map_with_no_room_for_a_village_is_refused),
        cmocka_unit_test(a_save_whose_map_was_edited_out_of_shape_is_refused),
        cmocka_unit_test(the_town_builds_and_runs_without_the_mod_and_without_lua),
        // These come last, because they add Lua to the build.
        cmocka_unit_test(the_mods_task_makes_honey_that_is_traded_and_eaten),
        cmocka_unit_test(the_mods_effect_puts_off_sleep),
        cmocka_unit_test(the_mod_is_deterministic_and_survives_a_save),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
