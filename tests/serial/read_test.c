#include "support/german_locale.h"
#include "support/test.h"

#include "types.h"

#include <keel/core/memory.h>
#include <keel/object/heap.h>
#include <keel/serial/json.h>
#include <keel/serial/read.h>

#include <locale.h>
#include <math.h>
#include <string.h>

static void *heap;
static Everything value;
static KeelErrors errors;

static int set_up(void **state) {
    (void)state;
    heap = keel_heap_create(KEEL_TYPE(KeelObject));
    keel_value_init(KEEL_TYPE(Everything), &value);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    keel_value_destroy(KEEL_TYPE(Everything), &value);
    keel_array_free(&errors);
    keel_heap_destroy(heap);
    return 0;
}

static bool read_with(const char *text, KeelReadDesc desc) {
    KeelDocument *document = keel_json_parse(text, strlen(text), "a.json", NULL);
    assert_non_null(document);
    keel_array_clear(&errors);
    bool ok =
        keel_node_read(keel_document_root(document), KEEL_TYPE(Everything), &value, &desc, &errors);
    keel_document_free(document);
    assert_int_equal(ok, errors.count == 0);
    return ok;
}

// To spare backslashes, these texts have ' for ".
static bool try_read(const char *text) {
    KeelString json = keel_string(text);
    keel_string_replace(&json, "'", "\"");
    bool ok = read_with(json.chars, (KeelReadDesc){.outer = heap});
    keel_string_free(&json);
    return ok;
}

static void must_read(const char *text) {
    if (!try_read(text)) {
        fail_msg("%s", errors.items[0].cause);
    }
}

static const char FULL[] =
    "{'flag':true,"
    "'numbers':{'tiny':-128,'byte':255,'plain':-7,'large':9007199254740993,"
    "'huge':18446744073709551615,'single':0.1,'precise':1e-30},"
    "'string':'a\\u0000é','name':'Oak','text':'Hello','tag':'Read.Full','entity':null,'weak':null,"
    "'metal':'METAL_GOLD','senses':['SENSES_SIGHT','SENSES_SMELL'],'grid':[[1,2],[3,4]],"
    "'lives':[{'value':1.5,'regrowth':2}],'names':['b','a'],'by_string':{'x':1,'X':2},"
    "'by_number':{'-3':'c'},'by_metal':{'METAL_GOLD':{'value':3,'regrowth':1}},"
    "'by_spot':[[{'x':1,'y':2},true]],"
    "'anything':[{'$type':'Spot','x':5,'y':6},{'$type':'Asleep'},null],"
    "'any_type':'Life','spell_class':'Mend',"
    "'spell':{'$type':'Combo','cost':1,'steps':[{'$type':'Combo','cost':2,'steps':["
    "{'$type':'Mend','cost':3,'amount':50}]},null]},'borrowed':null}";

TEST(every_kind_of_field_is_read) {
    must_read(FULL);
    assert_true(value.flag);
    assert_true(value.numbers.tiny == -128 && value.numbers.byte == 255);
    assert_true(value.numbers.large == 9007199254740993 && value.numbers.huge == UINT64_MAX);
    assert_true(value.numbers.single == 0.1F && value.numbers.precise == 1e-30);
    assert_int_equal(value.string.length, 4);
    assert_true(keel_name_equal(value.name, keel_name("oak")));
    assert_string_equal(keel_text_chars(&value.text), "Hello");
    assert_true(keel_gameplay_tag_matches(value.tag, keel_gameplay_tag_find("Read")));
    assert_int_equal(value.metal, METAL_GOLD);
    assert_int_equal(value.senses, SENSES_SIGHT | SENSES_SMELL);
    assert_int_equal(value.grid[1][0], 3);
    assert_true(value.lives.count == 1 && value.lives.items[0].value == 1.5F);
    assert_true(keel_set_contains(&value.names, keel_name("a")));
    assert_int_equal(*keel_map_find(&value.by_string, keel_string_borrow("X")), 2);
    assert_string_equal(keel_map_find(&value.by_number, -3)->chars, "c");
    assert_true(keel_map_find(&value.by_metal, METAL_GOLD)->value == 3);
    assert_true(*keel_map_find(&value.by_spot, (Spot){1, 2}));
    assert_true(keel_any_get(&value.anything.items[0], Spot)->y == 6);
    assert_ptr_equal(value.anything.items[1].type, KEEL_TYPE(Asleep));
    assert_ptr_equal(value.any_type, KEEL_TYPE(Life));
    assert_ptr_equal(value.spell_class.type, KEEL_TYPE(Mend));
    Combo *outer = keel_object_cast_checked(value.spell, Combo);
    Combo *inner = keel_object_cast_checked(outer->steps.items[0], Combo);
    assert_int_equal(keel_object_cast_checked(inner->steps.items[0], Mend)->amount, 50);
    assert_ptr_equal(keel_object_outer(inner), outer);
}

static void assert_written_as(KeelValue written, const char *expected) {
    KeelString text = {0};
    keel_json_append_value(&text, written);
    keel_string_replace(&text, "\"", "'");
    assert_string_equal(text.chars, expected);
    keel_string_free(&text);
}

TEST(what_was_read_is_written_back_without_transient_fields) {
    must_read(FULL);
    must_read("{'scratch': 3}");
    assert_int_equal(value.scratch, 3);
    assert_written_as(KEEL_VALUE_AT(Everything, &value), FULL);
}

TEST(a_german_locale_changes_nothing) {
    if (!test_use_german_locale()) {
        skip();
    }
    must_read(FULL);
    assert_written_as(KEEL_VALUE_AT(Everything, &value), FULL);
    setlocale(LC_ALL, "C");
}

TEST(odd_numbers_survive_exactly) {
    const double numbers[] = {-0.0, 1e-30,    5e-324,   1.7976931348623157e308,
                              NAN,  INFINITY, -INFINITY};
    for (size_t i = 0; i < KEEL_COUNT(numbers); i++) {
        Numbers written = {.large = INT64_MIN, .single = (float)numbers[i], .precise = numbers[i]};
        KeelString text = keel_string("{'numbers':");
        keel_json_append_value(&text, KEEL_VALUE_AT(Numbers, &written));
        keel_string_append(&text, "}");
        must_read(text.chars);
        assert_true(keel_value_equal(KEEL_TYPE(Numbers), &value.numbers, &written));
        keel_string_free(&text);
    }
}

TEST(a_whole_number_may_have_a_point_or_an_exponent) {
    must_read("{'numbers': {'tiny': -0, 'byte': 2500e-1, 'plain': 0e99999999999999999999,"
              "'large': 9.007199254740993e15, 'huge': 1E+19}}");
    assert_true(value.numbers.tiny == 0 && value.numbers.byte == 250 && value.numbers.plain == 0);
    assert_true(value.numbers.large == 9007199254740993);
    assert_true(value.numbers.huge == UINT64_C(10000000000000000000));
}

TEST(structs_keep_other_fields_and_containers_are_replaced) {
    must_read(FULL);
    must_read("{'numbers': {'plain': 1}, 'lives': [{}, {}], 'by_string': {'y': 3},"
              "'spell': {'cost': 9}}");
    assert_int_equal(value.numbers.byte, 255);
    assert_true(value.lives.count == 2 && value.lives.items[0].value == 100);
    assert_int_equal(value.by_string.count, 1);
    assert_int_equal(value.spell->cost, 9);
    assert_int_equal(keel_object_cast_checked(value.spell, Combo)->steps.count, 2);
}

TEST(former_names_still_work) {
    must_read("{'metal': 'METAL_AURUM', 'lives': [{'points': 4}], 'any_type': 'Point'}");
    assert_int_equal(value.metal, METAL_GOLD);
    assert_true(value.lives.items[0].value == 4);
    assert_ptr_equal(value.any_type, KEEL_TYPE(Spot));
}

TEST(each_fault_has_its_column_and_cause) {
    static const struct {
        const char *text;
        uint32_t column;
        const char *cause;
    } cases[] = {
        {"[]", 1, "expected an object, not an array"},
        {"{'flga': 1}", 2, "Everything has no field \"flga\"; did you mean \"flag\"?"},
        {"{'lives': [{'z': 1}]}", 13, "it has value, regrowth"},
        {"{'flag': 1}", 10, "\"flag\" must be true or false, not the number 1"},
        {"{'string': null}", 12, "must be a string, not null"},
        {"{'numbers': {'plain': '3'}}", 23, "must be a whole number, not the string \"3\""},
        {"{'numbers': {'plain': 1.5}}", 23, "must be a whole number"},
        {"{'numbers': {'plain': 1e-999}}", 23, "must be a whole number"},
        {"{'numbers': {'byte': 300}}", 22, "300 does not fit uint8_t, which holds 0 to 255"},
        {"{'numbers': {'tiny': -129}}", 22, "-128 to 127"},
        {"{'numbers': {'huge': -1}}", 22, "does not fit"},
        {"{'numbers': {'huge': 18446744073709551616}}", 22, "does not fit"},
        {"{'numbers': {'large': 9223372036854775808}}", 23, "does not fit"},
        {"{'numbers': {'large': 1e999999999999}}", 23, "does not fit"},
        {"{'numbers': {'single': 1e39}}", 24, "too large for a float"},
        {"{'lives': [{'value': -1}]}", 22, "min"},
        {"{'lives': [{'value': 'nan'}]}", 22, "value"},
        {"{'lives': [{'points': 1, 'value': 2}]}", 26, "twice; the first is at a.json:1:13"},
        {"{'lives': [{'$type': 'Spot'}]}", 22, "only a Life fits"},
        {"{'grid': [[1, 2], [3, 10]]}", 23, "max"},
        {"{'grid': [[1, 2]]}", 10, "exactly 2 values, not 1"},
        {"{'metal': 'METAL_GLOD'}", 11, "did you mean \"METAL_GOLD\"?"},
        {"{'metal': 5}", 11, "the name of a value of Metal"},
        {"{'senses': ['SENSES_SIGHT', 'x']}", 29, "it has SENSES_SIGHT, SENSES_SMELL"},
        {"{'name': 'a\\u0000'}", 10, "zero"},
        {"{'tag': 'A..B'}", 9, "empty part"},
        {"{'entity': 3}", 12, "must be null"},
        {"{'names': ['oak', 'OAK']}", 19, "\"OAK\" appears twice; the first is at a.json:1:12"},
        {"{'by_number': {'1': '', '01': ''}}", 25, "appears twice"},
        {"{'by_number': {'one': ''}}", 16, "whole number"},
        {"{'by_spot': [[{}]]}", 14, "[key, value]"},
        {"{'anything': [{'x': 1}]}", 15, "needs a \"$type\""},
        {"{'anything': [{'$type': 'Spto'}]}", 25, "did you mean \"Spot\"?"},
        {"{'anything': [{'$type': 'Mend'}]}", 25, "not a struct"},
        {"{'anything': [{'$type': 'Asleep', 'x': 1}]}", 35, "Asleep has no field"},
        {"{'spell': {}}", 11, "which Spell it is"},
        {"{'spell': {'$type': 'Spell'}}", 21, "abstract"},
        {"{'spell': {'$type': 'Weather'}}", 21, "not a Spell"},
        {"{'spell_class': 'Weather'}", 17, "not a Spell"},
        {"{'borrowed': {'$type': 'Mend'}}", 14, "instanced"},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        assert_false(try_read(cases[i].text));
        assert_contains(errors.items[0].cause, cases[i].cause);
        assert_int_equal(errors.items[0].column, cases[i].column);
        assert_int_equal(errors.count, 1);
    }
}

TEST(a_failure_reports_every_fault_and_changes_nothing) {
    must_read(FULL);
    assert_false(try_read("{'flag': 0, 'string': 'new', 'tag': 'Read.Refused', 'names': [],"
                          "'spell': {'cost': 5, 'x': 1}}"));
    assert_int_equal(errors.count, 2);
    assert_written_as(KEEL_VALUE_AT(Everything, &value), FULL);
    assert_false(keel_gameplay_tag_is_valid(keel_gameplay_tag_find("Read.Refused")));
}

TEST(errors_stop_at_the_limit) {
    KeelString text = keel_string("{'lives': [");
    for (int i = 0; i < 3 * KEEL_MAX_ERRORS; i++) {
        keel_string_append(&text, "0,");
    }
    keel_string_append(&text, "]}");
    assert_false(try_read(text.chars));
    assert_int_equal(errors.count, KEEL_MAX_ERRORS + 1);
    assert_int_equal(keel_array_last(&errors).code, KEEL_ERROR_LIMIT);
    keel_string_free(&text);
}

TEST(the_memory_budget_binds_what_a_file_asks_for) {
    keel_memory_set_budget(2 * sizeof(Life));
    bool two_fit = try_read("{'lives': [{}, {}]}");
    bool three_fit = try_read("{'lives': [{}, {}, {}]}");
    keel_memory_set_budget(0);
    assert_true(two_fit && !three_fit);
    assert_contains(errors.items[0].cause, "memory budget");
}

TEST(skipped_keys_are_left_to_the_caller) {
    KeelReadDesc desc = {.skipped_keys = (const char *const[]){"mine", NULL}};
    assert_true(read_with("{\"mine\": 1, \"$schema\": \"s\"}", desc));
    assert_false(read_with("{\"numbers\": {\"mine\": 1}}", desc));
}

TEST(without_a_heap_no_object_is_made) {
    assert_false(read_with("{\"spell\": {\"$type\": \"Mend\"}}", (KeelReadDesc){0}));
    assert_contains(errors.items[0].cause, "no heap");
}

TEST(an_object_that_holds_itself_is_written_up_to_the_nesting_limit) {
    Combo *combo = keel_object_new(heap, Combo);
    keel_array_add(&combo->steps, &combo->base);
    KeelString text = {0};
    keel_json_append_value(&text, keel_object_value(combo));
    assert_contains(text.chars, "[null]");
    KeelDocument *document = keel_json_parse(text.chars, text.length, NULL, NULL);
    assert_non_null(document);
    keel_document_free(document);
    keel_string_free(&text);
}

KEEL_ENUM(meta.prefix = GAIT_)
typedef enum Gait {
    GAIT_WALK,
    GAIT_SLOW_TROT,
} Gait;

KEEL_STRUCT()
typedef struct Pace {
    Gait gait;
    int32_t speed;
} Pace;

KEEL_STRUCT(meta.inline = pace)
typedef struct Horse {
    Pace pace;
} Horse;

// The first fault, or "".
static const char *read_horse(const char *text, Horse *horse) {
    KeelDocument *document = keel_json_parse(text, strlen(text), "a.json", NULL);
    keel_array_clear(&errors);
    keel_node_read(keel_document_root(document), KEEL_TYPE(Horse), horse, NULL, &errors);
    keel_document_free(document);
    return errors.count > 0 ? errors.items[0].cause : "";
}

TEST(a_type_can_allow_short_spellings) {
    Horse horse = {0};
    assert_string_equal(read_horse("{\"gait\": \"slow_trot\", \"speed\": 4}", &horse), "");
    assert_true(horse.pace.gait == GAIT_SLOW_TROT && horse.pace.speed == 4);
    assert_string_equal(read_horse("{\"pace\": {\"gait\": \"GAIT_WALK\"}}", &horse), "");
    assert_true(horse.pace.gait == GAIT_WALK && horse.pace.speed == 4);
    assert_contains(read_horse("{\"gait\": \"wakl\"}", &horse), "did you mean \"walk\"?");
    assert_contains(read_horse("{\"sped\": 1}", &horse), "did you mean \"speed\"?");
    assert_contains(read_horse("{\"pace\": {\"speed\": 1}, \"speed\": 2}", &horse), "\"speed\"");
    assert_int_equal(horse.pace.speed, 4);
}

#define FRESH(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(every_kind_of_field_is_read),
        FRESH(what_was_read_is_written_back_without_transient_fields),
        FRESH(a_german_locale_changes_nothing),
        FRESH(odd_numbers_survive_exactly),
        FRESH(a_whole_number_may_have_a_point_or_an_exponent),
        FRESH(structs_keep_other_fields_and_containers_are_replaced),
        FRESH(former_names_still_work),
        FRESH(a_type_can_allow_short_spellings),
        FRESH(each_fault_has_its_column_and_cause),
        FRESH(a_failure_reports_every_fault_and_changes_nothing),
        FRESH(errors_stop_at_the_limit),
        FRESH(the_memory_budget_binds_what_a_file_asks_for),
        FRESH(skipped_keys_are_left_to_the_caller),
        FRESH(without_a_heap_no_object_is_made),
        FRESH(an_object_that_holds_itself_is_written_up_to_the_nesting_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
