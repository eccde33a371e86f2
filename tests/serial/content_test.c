#include "support/test.h"

#include "types.h"

#include <keel/object/heap.h>
#include <keel/serial/content.h>
#include <keel/serial/json.h>

#include <string.h>

static void *heap;
static const char *folder;
static KeelErrors errors;

static int set_up(void **state) {
    (void)state;
    heap = keel_heap_create(KEEL_TYPE(KeelObject));
    folder = test_folder();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    keel_array_free(&errors);
    keel_heap_destroy(heap);
    return 0;
}

// To spare backslashes, these texts have ' for ".
static KeelString with_double_quotes(const char *text) {
    KeelString json = keel_string(text);
    for (size_t i = 0; i < json.length; i++) {
        if (json.chars[i] == '\'') {
            json.chars[i] = '"';
        }
    }
    return json;
}

static void write_file(const char *name, const char *text) {
    KeelString json = with_double_quotes(text);
    test_write(folder, name, json.chars);
    keel_string_free(&json);
}

static bool load_with(const char *defaults, const char *const *settings, size_t setting_count) {
    KeelString json = with_double_quotes(defaults);
    KeelDocument *document = keel_json_parse(json.chars, json.length, "project.json", NULL);
    assert_non_null(document);
    KeelContentDesc desc = {.outer = heap,
                            .folders = (const char *[]){"no such folder", folder},
                            .folder_count = 2,
                            .defaults = keel_document_root(document),
                            .settings = settings,
                            .setting_count = setting_count};
    keel_array_clear(&errors);
    bool ok = keel_content_load(&desc, &errors);
    assert_int_equal(ok, errors.count == 0);
    keel_document_free(document);
    keel_string_free(&json);
    return ok;
}

static bool load(const char *text) {
    write_file("a.json", text);
    return load_with("{}", NULL, 0);
}

static bool set(const char *setting) {
    return load_with("{}", &setting, 1);
}

#define assert_loads(call) assert_string_equal((call) ? "" : errors.items[0].cause, "")

#define assert_error(index, file_name, line_number, part)                                          \
    do {                                                                                           \
        assert_contains(keel_array_at(&errors, index).cause, part);                                \
        assert_contains(errors.items[index].file, file_name);                                      \
        assert_int_equal(errors.items[index].line, line_number);                                   \
    } while (0)

static Creature *creature(const char *id) {
    Creature *found = keel_asset_find(heap, Creature, id);
    assert_non_null(found);
    return found;
}

static void assert_parts(const void *parts, const char *expected) {
    KeelString text = {0};
    keel_json_append_value(&text, (KeelValue){keel_type_declare("KEEL_ARRAY(KeelAny)"), parts});
    keel_string_replace(&text, "\"", "'");
    assert_string_equal(text.chars, expected);
    keel_string_free(&text);
}

TEST(assets_refer_to_each_other_across_files_and_are_added_in_path_order) {
    write_file("z.json", "{'$type': 'Dragon', 'id': '308', 'prey': 'fox'}");
    write_file("deep/b.json", "{'$type': 'TestValley', 'id': 'fox', 'ruler': '308'}");
    write_file("notes.txt", "not content");
    assert_loads(
        load("[{'$type': 'Creature', 'id': 'fox', 'prey': '308', 'tags': ['Beast.Fox']}]"));
    KeelTestValley *valley = keel_asset_find(heap, KeelTestValley, "fox");
    assert_ptr_equal(creature("fox")->prey, creature("308"));
    assert_ptr_equal(creature("308")->prey, creature("fox"));
    assert_ptr_equal(valley->ruler, creature("308"));
    assert_int_equal(keel_asset_count(heap), 3);
    assert_ptr_equal(keel_asset_at(heap, 1), valley);
    assert_true(keel_gameplay_tag_is_valid(keel_gameplay_tag_find("Beast")));
}

TEST(a_child_inherits_field_by_field_and_shares_nothing) {
    assert_loads(load("[{'$type': 'Dragon', 'id': 'child', 'parent': 'base', 'home': {'y': 9},"
                      "  'tags': ['B'], 'spell': {'cost': 7}},"
                      " {'$type': 'Creature', 'id': 'twin', 'parent': 'base'},"
                      " {'$type': 'Creature', 'id': 'base', 'title': 'Old', 'tags': ['A'],"
                      "  'home': {'x': 1, 'y': 2}, 'spell': {'$type': 'Mend', 'amount': 5}}]"));
    const Creature *child = creature("child");
    assert_string_equal(child->title.chars, "Old");
    assert_true(child->home.x == 1 && child->home.y == 9);
    assert_int_equal(child->tags.count, 1);
    assert_int_equal(keel_object_cast_checked(child, Dragon)->wings, 2);
    assert_int_equal(keel_object_cast_checked(child->spell, Mend)->amount, 5);
    assert_int_equal(child->spell->cost, 7);
    assert_int_equal(creature("base")->spell->cost, 1);
    assert_ptr_equal(keel_object_outer(creature("twin")->spell), creature("twin"));
}

TEST(marked_lists_merge_with_the_parents_by_type) {
    assert_loads(load("[{'$type': 'Creature', 'id': 'base', 'parts': [{'$type': 'Spot', 'x': 1},"
                      "  {'$type': 'Life'}], 'talents': [{'$type': 'Mend', 'amount': 3}]},"
                      " {'$type': 'Creature', 'id': 'child', 'parent': 'base', 'parts': ["
                      "  {'$type': 'Asleep'}, {'$type': 'Spot', 'y': 2}],"
                      "  'talents': [{'$type': 'Combo'}, {'$type': 'Mend', 'cost': 4}]}]"));
    assert_parts(&creature("child")->parts, "[{'$type':'Spot','x':1,'y':2},"
                                            "{'$type':'Life','value':100,'regrowth':1},"
                                            "{'$type':'Asleep'}]");
    assert_true(keel_any_get(&creature("base")->parts.items[0], Spot)->y == 0);
    const Mend *mend = keel_object_cast_checked(creature("child")->talents.items[0], Mend);
    assert_true(mend->amount == 3 && mend->base.cost == 4);
    assert_int_equal(creature("child")->talents.count, 2);
}

static const char HERDS[] =
    "[{'$type': 'TestValley', 'id': 'copy', 'parent': 'valley'},"
    " {'$type': 'TestValley', 'id': 'valley', 'herds': [{'parts': [{'$type': 'Spot', 'y': 2},"
    "  {'$type': 'Life', 'value': 5}], 'creature': 'child'}, {'parts': [{'$type': 'Spot'}]}]},"
    " {'$type': 'Creature', 'id': 'child', 'parent': 'base'},"
    " {'$type': 'Creature', 'id': 'base', 'parts': [{'$type': 'Asleep'},"
    "  {'$type': 'Spot', 'x': 7}]}]";

TEST(a_list_with_a_base_starts_from_an_asset_that_is_written_later) {
    assert_loads(load(HERDS));
    const KeelTestValley *valley = keel_asset_find(heap, KeelTestValley, "copy");
    assert_parts(&valley->herds.items[0].parts,
                 "[{'$type':'Spot','x':7,'y':2},{'$type':'Life','value':5,'regrowth':1}]");
    assert_parts(&valley->herds.items[1].parts, "[{'$type':'Spot','x':0,'y':0}]");
}

TEST(lists_that_start_from_each_other_are_refused) {
    assert_false(load("[{'$type': 'Dragon', 'id': 'a', 'escort': {'creature': 'b', 'parts': []}},\n"
                      " {'$type': 'Dragon', 'id': 'b', 'parent': 'a'}]"));
    assert_error(0, "a.json", 2, "the values of \"a\", which depend on it in a cycle");
    assert_int_equal(errors.count, 1);
}

TEST(a_default_may_start_from_an_asset_too) {
    write_file("a.json", HERDS);
    const char *settings[] = {"Weather.herd.creature=child", "Creature.size=4",
                              "Weather.herd.parts=[{\"$type\": \"Spot\", \"y\": 3}]"};
    assert_loads(load_with("{}", settings, KEEL_COUNT(settings)));
    assert_parts(&keel_class_default(heap, Weather)->herd.parts, "[{'$type':'Spot','x':7,'y':3}]");
    assert_int_equal(creature("child")->size, 4);
}

TEST(every_error_is_reported_once_in_order_and_nothing_is_applied) {
    write_file("b.json", "[{'$type': 'Creature',\n'id': 'cut");
    write_file("a.json", "[{'$type': 'Creature', 'id': 'fox', 'tags': ['Never.Registered'],\n"
                         "  'titel': 'Fox',\n"
                         "  'home': 3,\n"
                         "  'size': 0,\n"
                         "  'prey': 'hne'},\n"
                         " {'$type': 'Creture', 'id': 'owl'},\n"
                         " {'$type': 'Creature', 'id': 'hen', 'parent': 'fox', 'prey': 'owl'},\n"
                         " {'$type': 'TestValley', 'id': 'v', 'ruler': 'hen',\n"
                         "  'herds': [{'creature': 'late', 'parts': [1]}]},\n"
                         " {'$type': 'Creature', 'id': 'late'}]");
    assert_false(load_with("{'Weather': {'wind': 1}}", NULL, 0));
    assert_error(0, "b.json", 2, "cut off");
    assert_error(1, "a.json", 2, "did you mean \"title\"? (in Creature \"fox\")");
    assert_error(2, "a.json", 3, "\"home\" must be an object");
    assert_error(3, "a.json", 4, "min");
    assert_error(4, "a.json", 5, "no Creature with the id \"hne\"; did you mean \"hen\"?");
    assert_error(5, "a.json", 6, "did you mean \"Creature\"?");
    assert_error(6, "a.json", 8, "\"hen\" is a Creature, but only a Dragon fits");
    assert_error(7, "a.json", 9, "expected an object");
    assert_int_equal(errors.count, 8);
    assert_int_equal(keel_asset_count(heap), 0);
    assert_true(keel_class_default(heap, Weather)->wind == 25);
    assert_true(keel_class_default(heap, Storm)->base.wind == 25);
    assert_false(keel_gameplay_tag_is_valid(keel_gameplay_tag_find("Never")));
}

TEST(a_badly_declared_asset_is_refused) {
    static const char *const cases[][2] = {
        {"3", "expected an asset"},
        {"{'id': 'a'}", "needs a \"$type\""},
        {"{'$type': 'Weather', 'id': 'a'}", "not a KeelAsset"},
        {"{'$type': 'TestCave', 'id': 'a'}", "write \"KeelTestCave\""},
        {"{'$type': 'Asset', 'id': 'a'}", "abstract"},
        {"{'$type': 'Creature'}", "needs an \"id\""},
        {"{'$type': 'Creature', 'id': ''}", "cannot be empty"},
        {"{'$type': 'Creature', 'id': 7}", "must be a string"},
        {"{'$type': 'Creature', 'id': 'a', 'parent': 'nobody'}", "no Creature with the id"},
        {"{'$type': 'Creature', 'id': 'a', 'parent': 'a'}", "cycle: a -> a"},
        {"[{'$type': 'Creature', 'id': 'a', 'parent': 'b'}, {'$type': 'Dragon', 'id': 'b'}]",
         "the parent \"b\" is a Dragon"},
        {"{'$type': 'Creature', 'id': 'a', 'parts': [{'$type': 'Spot'}, {'$type': 'Spot'}]}",
         "\"Spot\" appears twice"},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        assert_false(load(cases[i][0]));
        assert_error(0, "a.json", 1, cases[i][1]);
        assert_int_equal(errors.count, 1);
    }
}

TEST(a_repeated_id_names_both_places) {
    write_file("b.json", "\n{'$type': 'Dragon', 'id': 'FOX'}");
    assert_false(load("{'$type': 'Creature', 'id': 'fox'}"));
    assert_error(0, "b.json", 2, "a.json:1:29");
    assert_contains(errors.items[0].cause, "ids ignore letter case");
    assert_int_equal(errors.items[0].code, KEEL_ERROR_DUPLICATE);
}

TEST(a_later_load_builds_on_an_earlier_one) {
    assert_loads(load("{'$type': 'Creature', 'id': 'fox', 'size': 3}"));
    assert_false(load("{'$type': 'Creature', 'id': 'fox'}"));
    assert_error(0, "a.json", 1, "already loaded");
    assert_loads(load("{'$type': 'Creature', 'id': 'cub', 'parent': 'fox', 'prey': 'fox'}"));
    assert_int_equal(creature("cub")->size, 3);
    assert_ptr_equal(creature("cub")->prey, creature("fox"));
}

TEST(a_cycle_of_parents_is_printed_once) {
    assert_false(load("[{'$type': 'Creature', 'id': 'tail', 'parent': 'a'},\n"
                      " {'$type': 'Creature', 'id': 'a', 'parent': 'b'},\n"
                      " {'$type': 'Creature', 'id': 'b', 'parent': 'a'}]"));
    assert_error(0, "a.json", 2, "cycle: a -> b -> a");
    assert_int_equal(errors.count, 1);
}

static bool load_chain(size_t length, const char *last_members) {
    KeelString text = keel_string("[");
    for (size_t i = 0; i < length; i++) {
        keel_string_append_format(&text, "{'$type':'Creature','id':'c%zu','parent':'c%zu'},\n", i,
                                  i + 1);
    }
    keel_string_append_format(&text, "{'$type':'Creature','id':'c%zu',%s}]", length, last_members);
    bool ok = load(text.chars);
    keel_string_free(&text);
    return ok;
}

TEST(a_chain_of_parents_may_be_very_long) {
    size_t length = test_size(30000, 1000000);
    assert_false(load_chain(length, "'parent':'c0'"));
    assert_error(0, "a.json", 1, " more) -> c0");
    assert_false(load_chain(length, "'size':13"));
    assert_int_equal(errors.count, 1);
    assert_loads(load_chain(length, "'size':6"));
    assert_int_equal(creature("c0")->size, 6);
}

TEST(an_assets_own_problems_get_the_lines_of_their_values) {
    assert_false(load("[{'$type': 'Creature', 'id': 'base', 'parts': [{'$type': 'Spot'}],\n"
                      "  'size': 13},\n"
                      " {'$type': 'Creature', 'id': 'child', 'parent': 'base', 'parts': [\n"
                      "  {'$type': 'Life',\n"
                      "   'regrowth': -1}]},\n"
                      " {'$type': 'Creature', 'id': 'other', 'sise': 1}]"));
    assert_error(0, "a.json", 2, "13 is unlucky (in Creature \"base\")");
    assert_error(1, "a.json", 5, "it would waste away (in Creature \"child\")");
    assert_error(2, "a.json", 6, "no field");
    assert_int_equal(errors.count, 3);
}

TEST(defaults_reach_derived_classes_and_assets_and_settings_come_last) {
    write_file("a.json", "[{'$type': 'Dragon', 'id': 'a'}, {'$type': 'Dragon', 'id': 'b', "
                         "'size': 2}]");
    const char *setting = "Creature.title=set";
    assert_loads(load_with("{'Storm': {'wind': 25}, 'Weather': {'wind': 5, 'mascot': 'b'},"
                           " 'Creature': {'size': 8, 'title': 'default'}}",
                           &setting, 1));
    assert_true(keel_object_new(heap, Weather)->wind == 5);
    assert_true(keel_object_new(heap, Storm)->base.wind == 25);
    assert_ptr_equal(keel_object_new(heap, Storm)->base.mascot, creature("b"));
    assert_true(creature("a")->size == 8 && creature("b")->size == 2);
    assert_string_equal(creature("a")->title.chars, "set");
}

TEST(bad_defaults_name_their_lines) {
    assert_false(load_with("{'Wether': {},\n'Life': {},\n'Weather': {'wind': -1}}", NULL, 0));
    assert_error(0, "project.json", 1, "did you mean \"Weather\"?");
    assert_error(1, "project.json", 2, "not a class");
    assert_error(2, "project.json", 3, "min");
}

TEST(a_string_setting_is_taken_as_typed) {
    static const char *const cases[][2] = {
        {"Weather.report=a=b \"c\".csv", "a=b \"c\".csv"},
        {"Weather.report=12", "12"},
        {"Weather.report=null", "null"},
        {"Weather.report=[x", "[x"},
        {"Weather.report=C:\\new", "C:\\new"},
        {"Weather.report=\"a\\n\"", "a\n"},
        {"Weather.report=", ""},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        assert_loads(set(cases[i][0]));
        assert_string_equal(keel_string_chars(&keel_class_default(heap, Weather)->report),
                            cases[i][1]);
    }
}

TEST(settings_follow_paths_into_fields) {
    write_file("a.json", "{'$type': 'Creature', 'id': '308'}");
    const char *settings[] = {"Weather.wind=.5",
                              "Weather.metal=METAL_GOLD",
                              "Weather.corners[1].y=4",
                              "Weather.mascot=308",
                              "Weather.spell={\"$type\": \"Mend\"}",
                              "Weather.spell.amount=6"};
    assert_loads(load_with("{}", settings, KEEL_COUNT(settings)));
    const Weather *weather = &keel_object_new(heap, Storm)->base;
    assert_true(weather->wind == 0.5F && weather->corners[1].y == 4);
    assert_int_equal(weather->metal, METAL_GOLD);
    assert_ptr_equal(weather->mascot, creature("308"));
    assert_int_equal(keel_object_cast_checked(weather->spell, Mend)->amount, 6);
}

TEST(a_refused_load_leaves_an_instanced_default_alone) {
    assert_loads(set("Weather.spell={\"$type\": \"Mend\", \"amount\": 1}"));
    const char *settings[] = {"Weather.spell.amount=2", "Weather.wind=x"};
    assert_false(load_with("{}", settings, KEEL_COUNT(settings)));
    const Spell *spell = keel_class_default(heap, Weather)->spell;
    assert_int_equal(keel_object_cast_checked(spell, Mend)->amount, 1);
}

TEST(a_bad_setting_is_named_in_its_error) {
    static const char *const cases[][2] = {
        {"Weather.wind", "Type.field=VALUE"},
        {"Weather=1", "Type.field=VALUE"},
        {"=1", "Type.field=VALUE"},
        {"Wether.wind=1", "did you mean \"Weather\"?"},
        {"Weather.wnid=1", "did you mean \"wind\"?"},
        {"Life.value=1", "not a class"},
        {"Weather.wind=1,5", "a number, not the string \"1,5\""},
        {"Weather.wind=", "a number"},
        {"Weather.wind=-1", "min"},
        {"Weather.wind.x=1", "float has no field"},
        {"Weather.corners[2].x=1", "no element 2"},
        {"Weather.corners[x]=1", "expected .field or [index]"},
        {"Weather.corners=[{}", "cut off"},
        {"Weather.spell.cost=1", "is null"},
        {"Weather.mascot=nobody", "no Creature with the id"},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        assert_false(set(cases[i][0]));
        assert_error(0, "", 0, cases[i][1]);
        assert_contains(errors.items[0].cause, cases[i][0]);
        assert_int_equal(errors.count, 1);
    }
}

#define FRESH(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(assets_refer_to_each_other_across_files_and_are_added_in_path_order),
        FRESH(a_child_inherits_field_by_field_and_shares_nothing),
        FRESH(marked_lists_merge_with_the_parents_by_type),
        FRESH(a_list_with_a_base_starts_from_an_asset_that_is_written_later),
        FRESH(lists_that_start_from_each_other_are_refused),
        FRESH(a_default_may_start_from_an_asset_too),
        FRESH(every_error_is_reported_once_in_order_and_nothing_is_applied),
        FRESH(a_badly_declared_asset_is_refused),
        FRESH(a_repeated_id_names_both_places),
        FRESH(a_later_load_builds_on_an_earlier_one),
        FRESH(a_cycle_of_parents_is_printed_once),
        FRESH(a_chain_of_parents_may_be_very_long),
        FRESH(an_assets_own_problems_get_the_lines_of_their_values),
        FRESH(defaults_reach_derived_classes_and_assets_and_settings_come_last),
        FRESH(bad_defaults_name_their_lines),
        FRESH(a_string_setting_is_taken_as_typed),
        FRESH(settings_follow_paths_into_fields),
        FRESH(a_refused_load_leaves_an_instanced_default_alone),
        FRESH(a_bad_setting_is_named_in_its_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
