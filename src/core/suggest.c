#include <keel/core/suggest.h>

#include "core/ascii.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 128
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return keel_ascii_lower(a) == keel_ascii_lower(b);
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_WORD + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void keel_suggestion_consider(KeelSuggestion *suggestion, const char *candidate) {
    if (!suggestion->wanted || !candidate) {
        return;
    }
    size_t wanted_length = strlen(suggestion->wanted);
    size_t length = strlen(candidate);
    size_t longer = length > wanted_length ? length : wanted_length;
    size_t allowed = longer / 3;
    if (longer > LONGEST_WORD || longer - smaller(length, wanted_length) > allowed) {
        return;
    }
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    bool is_better = !suggestion->best || distance < suggestion->distance ||
                     (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0);
    if (distance <= allowed && is_better) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *keel_suggestion_text(KeelSuggestion *suggestion) {
    if (!suggestion->best) {
        return "";
    }
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s\"?", suggestion->best);
    return suggestion->text;
}
