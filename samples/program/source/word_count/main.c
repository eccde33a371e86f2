// A program with its own main and no engine. It counts the words of a file, and prints JSON.
//
//     keel run samples/program --program word_count -- LICENSE

#include <keel/core/platform/file.h>
#include <keel/keel.h>

#include <stdio.h>
#include <string.h>

KEEL_STRUCT()
typedef struct Tally {
    int64_t total;
    KEEL_MAP(KeelName, int64_t) words; ///< Names ignore case, so "The" counts as "the".
} Tally;

static bool count_words(const char *path, Tally *tally, KeelError *error) {
    static const char separators[] = " \t\r\n.,;:!?\"()";
    KeelString text = {0};
    bool counted = keel_file_read_text(path, &text, error);
    for (size_t start = 0; counted && start < text.length; start++) {
        size_t length = strcspn(text.chars + start, separators);
        KeelName word;
        counted = keel_name_parse(text.chars + start, length, &word, error);
        if (counted && length > 0) {
            *keel_map_find_or_add(&tally->words, word) += 1;
            tally->total++;
        }
        start += length;
    }
    keel_string_free(&text);
    return counted;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: word_count FILE\n", stderr);
        return 2;
    }
    Tally tally = {0};
    KeelError error;
    bool counted = count_words(arguments[1], &tally, &error);
    if (counted) {
        KeelString json = {0};
        keel_json_append_value(&json, KEEL_VALUE_AT(Tally, &tally));
        puts(json.chars);
        keel_string_free(&json);
    } else {
        keel_error_log(&error);
    }
    keel_map_free(&tally.words);
    return counted ? 0 : 1;
}
