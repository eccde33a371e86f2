#include "support/test.h"

#include "content/json_text.h"

#include <keel/keel.h>

#include <string.h>

static const KeelNode NINE = {.kind = KEEL_NODE_NUMBER, .count = 1, .text = "9"};

static KeelDocument *parse(const KeelString *text) {
    KeelError error;
    KeelDocument *document = keel_json_parse(text->chars, text->length, NULL, &error);
    if (!document) {
        fail_msg("%s in:\n%s", error.cause, text->chars);
    }
    return document;
}

typedef struct Change {
    char operation; ///< `+` inserts a 9, `-` removes and `>` moves.
    size_t index, to;
} Change;

static void apply(KeelString *text, Change change) {
    KeelDocument *document = parse(text);
    const KeelNode *root = keel_document_root(document);
    if (change.operation == '+') {
        json_text_insert(text, root, change.index, root->kind == KEEL_NODE_OBJECT ? "n" : NULL,
                         &NINE);
    } else if (change.operation == '-') {
        json_text_remove(text, root, change.index);
    } else {
        json_text_move(text, root, change.index, change.to);
    }
    keel_document_free(document);
}

TEST(edits_follow_the_layout_around_them) {
    static const struct {
        const char *before;
        Change change;
        const char *after;
    } cases[] = {
        {"[]", {'+', 0, 0}, "[9]"},
        {"[1, 2]", {'+', 1, 0}, "[1, 9, 2]"},
        {"[1, 2,]", {'+', 2, 0}, "[1, 2, 9,]"},
        {"[\r\n\t1 // one\r\n]", {'+', 1, 0}, "[\r\n\t1, // one\r\n\t9\r\n]"},
        {"[\n  // one\n  1\n]", {'+', 0, 0}, "[\n  9,\n  // one\n  1\n]"},
        {"\xef\xbb\xbf{\"é]\": \"\\\"}\"}",
         {'+', 1, 0},
         "\xef\xbb\xbf{\"é]\": \"\\\"}\", \"n\": 9}"},
        {"/* Latin-1:\n\xa9 */[1]", {'+', 1, 0}, "/* Latin-1:\n\xa9 */[1, 9]"},
        {"[1, 2, 3]", {'-', 0, 0}, "[2, 3]"},
        {"[1, 2, 3]", {'-', 2, 0}, "[1, 2]"},
        {"[\n  1,\n  2\n]", {'-', 1, 0}, "[\n  1\n]"},
        {"[\n  1, // one\n  2]", {'-', 1, 0}, "[\n  1 // one\n  ]"},
        {"[1, 2, 3]", {'>', 0, 2}, "[2, 3, 1]"},
        {"[\n  // one\n  1,\n\n  2 // two\n]", {'>', 1, 0}, "[\n  2, // two\n\n  // one\n  1\n]"},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        KeelString text = keel_string(cases[i].before);
        apply(&text, cases[i].change);
        assert_string_equal(text.chars, cases[i].after);
        keel_string_free(&text);
    }
}

static void append_gap(KeelString *text, KeelRandom *random) {
    static const char *const pieces[] = {" ",  "\t",         "\n",         "\r\n",
                                         "\r", "/* #,é] */", "// #\"[,\n", "/* #\n */"};
    for (uint32_t count = keel_random_below(random, 4); count > 0; count--) {
        keel_string_append(text, pieces[keel_random_below(random, KEEL_COUNT(pieces))]);
    }
}

typedef KEEL_ARRAY(char) Digits;

static KeelString make_list(KeelRandom *random, Digits *model) {
    KeelString text = {0};
    append_gap(&text, random);
    keel_string_append_char(&text, '[');
    append_gap(&text, random);
    for (uint32_t left = keel_random_below(random, 5); left > 0; left--) {
        keel_array_add(model, (char)('0' + left));
        keel_string_append_char(&text, keel_array_last(model));
        append_gap(&text, random);
        keel_string_append(&text, left > 1 || keel_random_chance(random, 0.3) ? "," : "");
        append_gap(&text, random);
    }
    keel_string_append_char(&text, ']');
    return text;
}

static Change change_model(KeelRandom *random, Digits *model) {
    uint32_t count = (uint32_t)model->count;
    Change change = {.operation = "+->"[count > 0 ? keel_random_below(random, 3) : 0]};
    if (change.operation == '+') {
        change.index = keel_random_below(random, count + 1);
        keel_array_insert(model, change.index, '9');
        return change;
    }
    change.index = keel_random_below(random, count);
    change.to = keel_random_below(random, count);
    char digit = model->items[change.index];
    keel_array_remove(model, change.index);
    if (change.operation == '>') {
        keel_array_insert(model, change.to, digit);
    }
    return change;
}

TEST(any_layout_keeps_its_comments_and_gets_the_right_elements) {
    for (uint64_t seed = 0; seed < test_size(3000, 300000); seed++) {
        KeelRandom random = keel_random_seed(seed);
        Digits model = {0};
        KeelString text = make_list(&random, &model);
        size_t comments = keel_string_replace(&text, "#", "#");
        for (int step = 0; step < 6; step++) {
            apply(&text, change_model(&random, &model));
            KeelDocument *document = parse(&text);
            const KeelNode *root = keel_document_root(document);
            assert_int_equal(root->count, model.count);
            for (size_t i = 0; i < model.count; i++) {
                assert_int_equal(root->items[i].text[0], model.items[i]);
            }
            assert_int_equal(keel_string_replace(&text, "#", "#"), comments);
            keel_document_free(document);
        }
        keel_string_free(&text);
        keel_array_free(&model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_follow_the_layout_around_them),
        cmocka_unit_test(any_layout_keeps_its_comments_and_gets_the_right_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
