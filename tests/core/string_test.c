#include "support/test.h"

#include <keel/core/random.h>
#include <keel/core/string.h>
#include <keel/core/suggest.h>
#include <keel/core/text.h>

#include <stdio.h>
#include <string.h>

#define assert_reads(string, expected)                                                             \
    do {                                                                                           \
        assert_string_equal(keel_string_chars(string), expected);                                  \
        assert_int_equal((string)->length, strlen(expected));                                      \
    } while (0)

enum {
    MODEL_ROOM = 1024
};

static void model_splice(char *model, size_t start, size_t removed, const char *text) {
    char result[MODEL_ROOM];
    assert_in_range(snprintf(result, sizeof result, "%.*s%s%s", (int)start, model, text,
                             model + start + removed),
                    0, MODEL_ROOM - 1);
    memcpy(model, result, sizeof result);
}

static void edit_both(KeelString *string, char *model, KeelRandom *random) {
    size_t length = strlen(model);
    size_t start = keel_random_below(random, (uint32_t)length + 1);
    size_t own = keel_random_below(random, (uint32_t)length + 1);
    // Half of the time, the text is the string's own tail.
    const char *text =
        keel_random_chance(random, 0.5) ? keel_string_chars(string) + own : &"abcdefgh"[own % 9];
    switch (length < MODEL_ROOM / 2 ? keel_random_below(random, 7) : 0) {
    case 0:
        model_splice(model, start, own < length - start ? own : length - start, "");
        keel_string_remove(string, start, own);
        break;
    case 1:
        model_splice(model, 0, length, text);
        keel_string_set(string, text);
        break;
    case 2:
        model_splice(model, length, 0, text);
        keel_string_append(string, text);
        break;
    case 3:
        model_splice(model, length, 0, text);
        keel_string_append_format(string, "%s", text);
        break;
    case 4:
        model_splice(model, length, 0, "!");
        keel_string_append_char(string, '!');
        break;
    default:
        model_splice(model, start, 0, text);
        keel_string_insert(string, start, text);
    }
}

TEST(a_string_agrees_with_a_naive_model) {
    for (uint64_t seed = 0; seed < test_size(200, 20000); seed++) {
        KeelRandom random = keel_random_seed(seed);
        const char *first = seed % 2 ? "borrowed" : NULL;
        KeelString string = keel_string_borrow(first);
        char model[MODEL_ROOM] = "";
        model_splice(model, 0, 0, first ? first : "");
        for (int step = 0; step < 100; step++) {
            edit_both(&string, model, &random);
            assert_reads(&string, model);
        }
        keel_string_free(&string);
    }
}

TEST(editing_a_copy_leaves_the_original_alone) {
    KeelString original = keel_string("Sword");
    KeelString copy = keel_string_copy(&original);
    assert_true(keel_string_equal(&original, &copy));
    assert_ptr_not_equal(original.chars, copy.chars);
    keel_string_to_upper(&copy);
    assert_reads(&original, "Sword");
    assert_false(keel_string_equal(&original, &copy));
    keel_string_clear(&copy);
    assert_reads(&copy, "");
    keel_string_free(&original);
    keel_string_free(&copy);
}

TEST(case_and_trimming_touch_only_ascii) {
    KeelString string = keel_string_borrow(" \t\r\n@AZ[ Ärger `az{\xc2\xa0 \n");
    keel_string_to_lower(&string);
    keel_string_trim(&string);
    assert_reads(&string, "@az[ Ärger `az{\xc2\xa0");
    keel_string_to_upper(&string);
    assert_reads(&string, "@AZ[ ÄRGER `AZ{\xc2\xa0");
    keel_string_set(&string, "  ");
    keel_string_trim(&string);
    assert_reads(&string, "");
    keel_string_free(&string);
}

TEST(searches_see_past_zero_bytes) {
    KeelString string = keel_string_from("ab\0cab", 6);
    assert_int_equal(keel_string_find(&string, "ab", 0), 0);
    assert_int_equal(keel_string_find(&string, "ab", 1), 4);
    assert_int_equal(keel_string_find(&string, "bc", 0), KEEL_NOT_FOUND);
    assert_int_equal(keel_string_find(&string, "", 6), 6);
    assert_true(keel_string_starts_with(&string, "ab") && keel_string_ends_with(&string, "cab"));
    assert_false(keel_string_starts_with(&string, "abc") || keel_string_ends_with(&string, "ca"));
    assert_false(keel_string_ends_with(&string, "a longer suffix"));
    keel_string_free(&string);
}

TEST(replacing_goes_left_to_right_and_never_rereads_its_output) {
    KeelString string = keel_string_borrow("aaaaa-b");
    assert_int_equal(keel_string_replace(&string, "aa", "aaa"), 2);
    assert_reads(&string, "aaaaaaa-b");
    assert_int_equal(keel_string_replace(&string, "a", NULL), 7);
    assert_int_equal(keel_string_replace(&string, "a", "c"), 0);
    assert_int_equal(keel_string_replace(&string, string.chars + 1, string.chars), 1);
    assert_reads(&string, "--b");
    keel_string_free(&string);
}

TEST(splitting_keeps_empty_parts) {
    const char *expected[] = {"", "a", "", "b,c", ""};
    KeelString string = keel_string_borrow(", a, , b,c, ");
    KeelStrings parts = keel_string_split(&string, ", ");
    assert_int_equal(parts.count, KEEL_COUNT(expected));
    for (size_t i = 0; i < KEEL_COUNT(expected); i++) {
        assert_reads(&parts.items[i], expected[i]);
    }
    keel_strings_free(&parts);
}

TEST(a_substring_stops_at_the_end_but_must_start_inside) {
    KeelString string = keel_string_borrow("shield");
    KeelString part = keel_string_substring(&string, 2, SIZE_MAX);
    assert_reads(&part, "ield");
    keel_string_free(&part);
    assert_panics("keel_string_substring: position 7", keel_string_substring(&string, 7, 0));
    assert_panics("keel_string_insert: position 7", keel_string_insert(&string, 7, "x"));
    assert_panics("keel_string_remove: position 7", keel_string_remove(&string, 7, 1));
    assert_panics("keel_string_find: position 7", keel_string_find(&string, "x", 7));
    assert_panics("the separator is empty", keel_string_split(&string, ""));
    assert_panics("the part to replace is empty", keel_string_replace(&string, "", "x"));
}

TEST(strings_sort_by_unsigned_bytes) {
    const char *ordered[] = {NULL, "B", "a", "ab", "b", "é"};
    for (size_t i = 0; i < KEEL_COUNT(ordered); i++) {
        for (size_t j = 0; j < KEEL_COUNT(ordered); j++) {
            KeelString a = keel_string_borrow(ordered[i]);
            KeelString b = keel_string_borrow(ordered[j]);
            assert_int_equal(keel_string_compare(&a, &b) < 0, i < j);
            assert_int_equal(keel_string_compare(&a, &b) == 0, i == j);
        }
    }
}

TEST(formatting_takes_any_length) {
    for (int width = 1; width < 1100; width++) {
        KeelString string = keel_string_format("%*d", width, 7);
        assert_int_equal(string.length, width);
        assert_string_equal(string.chars + width - 1, "7");
        keel_string_free(&string);
    }
}

TEST(a_text_owns_and_shows_its_source) {
    KeelText text = keel_text("Potion");
    KeelText copy = keel_text_copy(&text);
    assert_true(keel_text_equal(&text, &copy));
    keel_text_free(&text);
    assert_string_equal(keel_text_chars(&text), "");
    assert_string_equal(keel_text_chars(&copy), "Potion");
    assert_false(keel_text_equal(&text, &copy));
    keel_text_free(&copy);
}

// The suggestion among two candidates, which must not depend on their order.
static const char *nearest(const char *wanted, const char *first, const char *second) {
    KeelSuggestion forward = {.wanted = wanted}, backward = {.wanted = wanted};
    keel_suggestion_consider(&forward, first);
    keel_suggestion_consider(&forward, second);
    keel_suggestion_consider(&backward, second);
    keel_suggestion_consider(&backward, first);
    assert_ptr_equal(forward.best, backward.best);
    return forward.best;
}

TEST(a_suggestion_is_the_nearest_word_if_any_is_near) {
    assert_string_equal(nearest("efects", "effects", "affects"), "effects");
    assert_string_equal(nearest("mna", "man", "id"), "man");
    assert_string_equal(nearest("SPEED", "speed", "SPEEDY"), "speed");
    assert_string_equal(nearest("bat", "hat", "cat"), "cat");
    assert_null(nearest("weight", "colour", ""));

    KeelSuggestion suggestion = {.wanted = "helth"};
    assert_string_equal(keel_suggestion_text(&suggestion), "");
    keel_suggestion_consider(&suggestion, "health");
    assert_string_equal(keel_suggestion_text(&suggestion), "; did you mean \"health\"?");
}

TEST(suggestions_stop_at_words_of_128_bytes) {
    char word[130] = "";
    memset(word, 'a', 129);
    assert_null(nearest(word, word, word + 1));
    assert_ptr_equal(nearest(word + 1, word, word + 1), word + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_string_agrees_with_a_naive_model),
        cmocka_unit_test(editing_a_copy_leaves_the_original_alone),
        cmocka_unit_test(case_and_trimming_touch_only_ascii),
        cmocka_unit_test(searches_see_past_zero_bytes),
        cmocka_unit_test(replacing_goes_left_to_right_and_never_rereads_its_output),
        cmocka_unit_test(splitting_keeps_empty_parts),
        cmocka_unit_test(a_substring_stops_at_the_end_but_must_start_inside),
        cmocka_unit_test(strings_sort_by_unsigned_bytes),
        cmocka_unit_test(formatting_takes_any_length),
        cmocka_unit_test(a_text_owns_and_shows_its_source),
        cmocka_unit_test(a_suggestion_is_the_nearest_word_if_any_is_near),
        cmocka_unit_test(suggestions_stop_at_words_of_128_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
