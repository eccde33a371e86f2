// Patterns come from translators, so none of them ever reaches printf.
#include <keel/core/number.h>
#include <keel/core/text.h>

#include <math.h>
#include <string.h>

enum {
    MOST_DIGITS = 2, // Of a position, a width or a precision, which bounds what a pattern can make.
    DEFAULT_PRECISION = 6,
};

typedef struct Filler {
    KeelString filled;
    const KeelTextArgument *arguments;
    size_t count;
    size_t next; ///< For a `%` that names no position.
} Filler;

/// How a `%` placeholder wants its argument.
typedef struct Layout {
    bool pads_with_zeros, pads_right;
    size_t width;
    int decimals; ///< Negative for as many as it takes.
} Layout;

static bool take_number(const char **cursor, size_t *number) {
    size_t digits = strspn(*cursor, "0123456789");
    uint64_t value;
    if (digits > MOST_DIGITS || !keel_parse_uint64(*cursor, digits, &value)) {
        return false;
    }
    *cursor += digits;
    *number = (size_t)value;
    return true;
}

static bool take_mark(const char **cursor, char mark) {
    bool is_there = **cursor == mark;
    *cursor += is_there;
    return is_there;
}

static size_t count_characters(const char *chars) {
    size_t count = 0;
    for (; *chars; chars++) {
        count += ((unsigned char)*chars & 0xc0) != 0x80;
    }
    return count;
}

static void append_argument(KeelString *filled, const KeelTextArgument *argument, Layout layout) {
    size_t start = filled->length;
    if (argument->text) {
        keel_string_append(filled, argument->text);
    } else if (layout.decimals >= 0) {
        keel_string_append_format(filled, "%.*f", layout.decimals, argument->number);
    } else {
        keel_string_append_double(filled, argument->number);
    }
    size_t shown = count_characters(keel_string_chars(filled) + start);
    bool has_zeros = layout.pads_with_zeros && !layout.pads_right && !argument->text;
    start += has_zeros && signbit(argument->number);
    for (; shown < layout.width; shown++) {
        keel_string_insert(filled, layout.pads_right ? filled->length : start,
                           has_zeros ? "0" : " ");
    }
}

/// Each of these two gives the end of the placeholder at `start`, or null if it filled nothing.
static const char *fill_percent(Filler *filler, const char *start) {
    const char *cursor = start + 1;
    size_t position = 0;
    if (!take_number(&cursor, &position) || !take_mark(&cursor, '$')) {
        cursor = start + 1;
        position = 0;
    }
    Layout layout = {.pads_right = take_mark(&cursor, '-')};
    layout.pads_with_zeros = take_mark(&cursor, '0');
    take_number(&cursor, &layout.width);
    size_t precision = DEFAULT_PRECISION;
    if (take_mark(&cursor, '.') && !take_number(&cursor, &precision)) {
        return NULL;
    }
    cursor += strspn(cursor, "lz");
    size_t index = position > 0 ? position - 1 : filler->next;
    if (!*cursor || !strchr("sdiuf", *cursor) || index >= filler->count) {
        return NULL;
    }
    filler->next += position == 0;
    layout.decimals = *cursor == 'f' ? (int)precision : *cursor == 's' ? -1 : 0;
    append_argument(&filler->filled, &filler->arguments[index], layout);
    return cursor + 1;
}

static const char *fill_braces(Filler *filler, const char *start) {
    const char *name = start + 1;
    size_t length = strcspn(name, "{}");
    uint64_t position;
    bool is_numbered = keel_parse_uint64(name, length, &position);
    for (size_t index = 0; name[length] == '}' && index < filler->count; index++) {
        const char *own = filler->arguments[index].name;
        if (is_numbered ? index == position
                        : own && strncmp(own, name, length) == 0 && !own[length]) {
            append_argument(&filler->filled, &filler->arguments[index], (Layout){.decimals = -1});
            return name + length + 1;
        }
    }
    return NULL;
}

KeelString keel_text_fill(const char *pattern, const KeelTextArgument *arguments, size_t count) {
    Filler filler = {.arguments = arguments, .count = count};
    for (const char *cursor = pattern ? pattern : ""; *cursor;) {
        bool is_doubled = strchr("{}%", *cursor) && cursor[1] == *cursor;
        const char *end = is_doubled       ? NULL
                          : *cursor == '%' ? fill_percent(&filler, cursor)
                          : *cursor == '{' ? fill_braces(&filler, cursor)
                                           : NULL;
        if (!end) {
            keel_string_append_char(&filler.filled, *cursor);
        }
        cursor = end ? end : cursor + 1 + is_doubled;
    }
    return filler.filled;
}
