// Rehearses a search by a Lua pattern, to count its steps. Lua's matcher cannot be interrupted, and
// may take a time that grows exponentially with the pattern.
#include "sandbox.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_CAPTURES = 32,
    /// More than Lua allows. A pattern that goes deeper costs the whole budget.
    MAX_PATTERN_DEPTH = 256,
};

#define NO_MATCH SIZE_MAX

typedef struct Capture {
    size_t start, end; ///< `end` is `NO_MATCH` while it is open.
    bool is_position;
} Capture;

typedef struct Rehearsal {
    const PatternSearch *search;
    uint64_t steps, limit;
    bool gives_up; ///< At the limit, or where Lua would raise an error.
    Capture captures[MAX_CAPTURES];
    size_t capture_count, depth;
} Rehearsal;

static bool is_in_class(int character, int letter) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *known = letter ? strchr(letters, tolower(letter)) : NULL;
    if (tolower(letter) == 'z') {
        return (character == 0) == (letter == 'z');
    }
    return known ? !tests[known - letters](character) == !islower(letter) : character == letter;
}

/// Where the one-character item at `item` ends; past the pattern's end if it is malformed.
static size_t end_of_item(const PatternSearch *search, size_t item) {
    const char *pattern = search->pattern;
    if (pattern[item] != '[') {
        return item + (pattern[item] == '%' ? 2 : 1);
    }
    size_t next = item + (pattern[item + 1] == '^' ? 2 : 1);
    do {
        next += next < search->pattern_length && pattern[next] == '%' ? 2 : 1;
    } while (next < search->pattern_length && pattern[next] != ']');
    return next + 1;
}

static bool is_in_set(const unsigned char *set, const unsigned char *end, int character) {
    bool is_negated = *set == '^', is_in = false;
    for (set += is_negated; set < end && !is_in; set++) {
        if (*set == '%') {
            is_in = is_in_class(character, *++set);
        } else if (set[1] == '-' && set + 2 < end) {
            is_in = set[0] <= character && character <= set[2];
            set += 2;
        } else {
            is_in = *set == character;
        }
    }
    return is_in != is_negated;
}

static bool item_takes(Rehearsal *run, size_t item, size_t end, int character) {
    const unsigned char *pattern = (const unsigned char *)run->search->pattern;
    run->steps += 1 + (end - item) / 4;
    return pattern[item] == '['   ? is_in_set(pattern + item + 1, pattern + end - 1, character)
           : pattern[item] == '%' ? is_in_class(character, pattern[item + 1])
                                  : pattern[item] == '.' || pattern[item] == character;
}

static bool item_fits(Rehearsal *run, size_t item, size_t end, size_t at) {
    return at < run->search->subject_length && run->steps <= run->limit &&
           item_takes(run, item, end, (unsigned char)run->search->subject[at]);
}

static size_t match_rest(Rehearsal *run, size_t at, size_t item);

static size_t match_capture(Rehearsal *run, size_t at, size_t item) {
    size_t index = run->capture_count;
    if (run->search->pattern[item] == '(') {
        if (index == MAX_CAPTURES) {
            run->gives_up = true;
            return NO_MATCH;
        }
        run->captures[run->capture_count++] =
            (Capture){at, NO_MATCH, run->search->pattern[item + 1] == ')'};
        size_t end = match_rest(run, at, item + 1);
        run->capture_count = index;
        return end;
    }
    while (index > 0 && run->captures[index - 1].end != NO_MATCH) {
        index--;
    }
    if (index == 0) {
        run->gives_up = true;
        return NO_MATCH;
    }
    run->captures[index - 1].end = at;
    size_t end = match_rest(run, at, item + 1);
    run->captures[index - 1].end = NO_MATCH;
    return end;
}

static size_t skip_balanced(Rehearsal *run, size_t at, char opening, char closing) {
    const PatternSearch *search = run->search;
    if (at >= search->subject_length || search->subject[at] != opening) {
        return NO_MATCH;
    }
    for (size_t open = 1; ++at < search->subject_length; run->steps++) {
        if (search->subject[at] == closing && --open == 0) {
            return at + 1;
        }
        open += search->subject[at] == opening && opening != closing;
    }
    return NO_MATCH;
}

static size_t skip_repeat_of(Rehearsal *run, size_t at, size_t index) {
    if (index >= run->capture_count || run->captures[index].end == NO_MATCH) {
        run->gives_up = true;
        return NO_MATCH;
    }
    Capture capture = run->captures[index];
    size_t length = capture.end - capture.start;
    const char *subject = run->search->subject;
    run->steps += length / 16;
    return !capture.is_position && length <= run->search->subject_length - at &&
                   memcmp(subject + capture.start, subject + at, length) == 0
               ? at + length
               : NO_MATCH;
}

static size_t check_frontier(Rehearsal *run, size_t at, size_t set, size_t end) {
    const unsigned char *subject = (const unsigned char *)run->search->subject;
    return !item_takes(run, set, end, at > 0 ? subject[at - 1] : 0) &&
                   item_takes(run, set, end, subject[at])
               ? at
               : NO_MATCH;
}

/// Tries each number of repeats in the order of the quantifier, which stands at `end`.
static size_t match_repeats(Rehearsal *run, size_t at, size_t item, size_t end) {
    char quantifier = run->search->pattern[end];
    size_t found = NO_MATCH;
    if (quantifier == '-') {
        while ((found = match_rest(run, at, end + 1)) == NO_MATCH && !run->gives_up &&
               item_fits(run, item, end, at)) {
            at++;
        }
        return found;
    }
    size_t count = 0;
    while ((quantifier != '?' || count == 0) && item_fits(run, item, end, at + count)) {
        count++;
    }
    for (count++; found == NO_MATCH && !run->gives_up && count-- > (quantifier == '+');) {
        found = match_rest(run, at + count, end + 1);
    }
    return found;
}

static size_t match_items(Rehearsal *run, size_t at, size_t item) {
    const char *pattern = run->search->pattern;
    size_t length = run->search->pattern_length;
    while (item < length && at != NO_MATCH) {
        int escaped = pattern[item] == '%' ? (unsigned char)pattern[item + 1] : 0;
        size_t end = escaped == 'b'   ? item + 4
                     : escaped == 'f' ? end_of_item(run->search, item + 2)
                                      : end_of_item(run->search, item);
        run->steps += 1 + (end - item) / 4;
        if (end > length || run->steps > run->limit) {
            run->gives_up = true;
            return NO_MATCH;
        }
        if (pattern[item] == '(' || pattern[item] == ')') {
            return match_capture(run, at, item);
        }
        if (pattern[item] == '$' && end == length) {
            return at == run->search->subject_length ? at : NO_MATCH;
        }
        if (escaped == 'b') {
            at = skip_balanced(run, at, pattern[item + 2], pattern[item + 3]);
        } else if (escaped == 'f') {
            at = check_frontier(run, at, item + 2, end);
        } else if (escaped >= '0' && escaped <= '9') {
            at = skip_repeat_of(run, at, (size_t)(escaped - '1'));
        } else if (end == length || !pattern[end] || !strchr("*+-?", pattern[end])) {
            at = item_fits(run, item, end, at) ? at + 1 : NO_MATCH;
        } else if (pattern[end] == '+' || item_fits(run, item, end, at)) {
            return match_repeats(run, at, item, end);
        } else {
            end++;
        }
        item = end;
    }
    return at;
}

/// Where a match of the pattern from `item` on ends, if one starts at `at`.
static size_t match_rest(Rehearsal *run, size_t at, size_t item) {
    if (++run->depth > MAX_PATTERN_DEPTH) {
        run->steps += run->limit;
    }
    run->gives_up |= ++run->steps > run->limit;
    size_t end = run->gives_up ? NO_MATCH : match_items(run, at, item);
    run->depth--;
    return end;
}

uint64_t script_pattern_cost(const PatternSearch *search, uint64_t limit) {
    Rehearsal run = {.search = search, .limit = limit};
    bool is_anchored = search->pattern_length > 0 && search->pattern[0] == '^';
    size_t last_end = NO_MATCH;
    for (size_t at = search->start; at <= search->subject_length && !run.gives_up;) {
        size_t end = match_rest(&run, at, is_anchored);
        if (is_anchored || (end != NO_MATCH && !search->finds_all)) {
            break;
        }
        bool is_new = end != NO_MATCH && end != last_end;
        at = is_new ? end : at + 1;
        last_end = is_new ? end : last_end;
    }
    return run.steps;
}
