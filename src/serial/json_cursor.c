#include "serial/json_cursor.h"

#include "core/ascii.h"
#include "serial/utf8.h"

#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE_SIZE = sizeof "\\u0000" - 1,
    LONGEST_QUOTED_WORD = 40
};

// Lines end with LF, CRLF or a lone CR.
static void blank_one_byte(KeelJsonCursor *cursor) {
    char byte = *cursor->next;
    *cursor->next++ = ' ';
    if (byte == '\n' || (byte == '\r' && *cursor->next != '\n')) {
        cursor->line++;
        cursor->column_origin = cursor->next;
    } else if ((byte & 0xc0) == 0x80) {
        cursor->column_origin++;
    }
}

// The end of the comment at `start`; `start` itself if there is none, or it is never closed.
static const char *comment_end(const char *start) {
    if (start[0] == '/' && start[1] == '/') {
        return start + strcspn(start, "\r\n");
    }
    const char *closer = start[0] == '/' && start[1] == '*' ? strstr(start + 2, "*/") : NULL;
    return closer ? closer + 2 : start;
}

static void skip_space_and_comments(KeelJsonCursor *cursor) {
    for (;;) {
        while (*cursor->next == ' ') {
            cursor->next++;
        }
        const char *end =
            keel_ascii_is_space(*cursor->next) ? cursor->next + 1 : comment_end(cursor->next);
        if (end == cursor->next) {
            return;
        }
        while (cursor->next < end) {
            blank_one_byte(cursor);
        }
    }
}

static inline void skip_gap(KeelJsonCursor *cursor) {
    if ((unsigned char)*cursor->next <= ' ' || *cursor->next == '/') {
        skip_space_and_comments(cursor);
    }
}

void keel_json_cursor_advance(KeelJsonCursor *cursor, KeelJsonExpected expected) {
    skip_gap(cursor);
    char *separator = cursor->next;
    bool in_array = expected == KEEL_EXPECT_MORE_ELEMENTS;
    if (*separator == ':' && expected == KEEL_EXPECT_COLON) {
        cursor->next++;
        skip_gap(cursor);
        expected = KEEL_EXPECT_VALUE;
    } else if (*separator == ',' && (in_array || expected == KEEL_EXPECT_MORE_MEMBERS)) {
        cursor->next++;
        skip_gap(cursor);
        if (*cursor->next == (in_array ? ']' : '}')) {
            *separator = ' ';
        }
        expected = in_array ? KEEL_EXPECT_VALUE : KEEL_EXPECT_KEY;
    }
    cursor->expected = expected;
}

// The code of the \u escape at `text`, or -1 if there is no such escape.
static long escaped_code(const char *text) {
    if (text[0] != '\\' || text[1] != 'u') {
        return -1;
    }
    char digits[5] = {0};
    strncpy(digits, text + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool is_surrogate(long code, long first) {
    return code >= first && code < first + 0x400;
}

static bool fail_here(const KeelJsonCursor *cursor, KeelError *error, const char *cause) {
    return keel_fail_at(error, KEEL_ERROR_SYNTAX, keel_json_cursor_place(cursor), "%s", cause);
}

static bool pass_escape(KeelJsonCursor *cursor, KeelError *error) {
    long code = escaped_code(cursor->next);
    if (code < 0 && (!cursor->next[1] || !strchr("\"\\/bfnrt", cursor->next[1]))) {
        return fail_here(cursor, error, "this is no escape; write a backslash as \\\\");
    }
    if (is_surrogate(code, 0xd800) &&
        is_surrogate(escaped_code(cursor->next + ESCAPE_SIZE), 0xdc00)) {
        cursor->next += ESCAPE_SIZE;
    } else if (is_surrogate(code, 0xd800) || is_surrogate(code, 0xdc00)) {
        return fail_here(cursor, error, "this escape is half of a surrogate pair");
    }
    cursor->next += code < 0 ? 2 : ESCAPE_SIZE;
    return true;
}

static bool pass_character(KeelJsonCursor *cursor, KeelError *error) {
    if (*cursor->next == '\\') {
        return pass_escape(cursor, error);
    }
    size_t size = keel_utf8_character_size(cursor->next);
    if (size == 0) {
        return fail_here(cursor, error, "this is not UTF-8; save the file in that encoding");
    }
    cursor->next += size;
    cursor->column_origin += size - 1;
    return true;
}

bool keel_json_cursor_pass_string(KeelJsonCursor *cursor, const char *end, KeelError *error) {
    for (;;) {
        char *plain = cursor->next;
        while (plain < end && (unsigned char)*plain < 0x80 && *plain != '\\') {
            plain++;
        }
        cursor->next = plain;
        if (plain == end) {
            return true;
        }
        if (!pass_character(cursor, error)) {
            return false;
        }
    }
}

static bool explain_string(KeelJsonCursor *cursor, KeelError *error) {
    KeelJsonCursor start = *cursor;
    while ((unsigned char)*cursor->next >= ' ') {
        if (!pass_character(cursor, error)) {
            return false;
        }
    }
    if (*cursor->next == '\r' || *cursor->next == '\n') {
        return fail_here(&start, error,
                         "this string is not closed on its line; write a line break as \\n");
    }
    return fail_here(cursor, error,
                     "a string cannot hold a control character; write an escape such as \\t");
}

// The number of bytes to quote from the offending token; 0 if it cannot be shown.
static int word_size(const char *text) {
    size_t size = 0;
    while (size < LONGEST_QUOTED_WORD && (unsigned char)text[size] > ' ' &&
           keel_utf8_character_size(text + size) && !strchr(",:[]{}\"", text[size])) {
        size += keel_utf8_character_size(text + size);
    }
    return size == 0 && text[0] > ' ' ? 1 : (int)size;
}

static const char *hint(const KeelJsonCursor *cursor) {
    const char *word = cursor->next + (*cursor->next == '-');
    if (*word == '\'' || strncmp(word, "\xe2\x80\x9c", 3) == 0) {
        return "; strings take straight double quotes";
    }
    if (cursor->expected != KEEL_EXPECT_VALUE) {
        return cursor->expected == KEEL_EXPECT_END ? "; put several values in an array" : "";
    }
    if (strncmp(word, "NaN", 3) == 0 || strncmp(word, "Infinity", 8) == 0) {
        return "; write \"nan\", \"inf\" or \"-inf\", with the quotes";
    }
    bool is_letter = keel_ascii_lower(*word) != keel_ascii_upper(*word);
    return is_letter ? "; a string needs double quotes, and true, false and null are lower case"
                     : "";
}

bool keel_json_cursor_explain(KeelJsonCursor *cursor, KeelError *error) {
    static const char *const expectations[] = {
        [KEEL_EXPECT_VALUE] = "a value",           [KEEL_EXPECT_KEY] = "a key in double quotes",
        [KEEL_EXPECT_COLON] = "':' after the key", [KEEL_EXPECT_MORE_ELEMENTS] = "',' or ']'",
        [KEEL_EXPECT_MORE_MEMBERS] = "',' or '}'", [KEEL_EXPECT_END] = "the end of the text",
    };
    const char *found = cursor->next;
    const char *expected = expectations[cursor->expected];
    if (*found == '"' &&
        (cursor->expected == KEEL_EXPECT_VALUE || cursor->expected == KEEL_EXPECT_KEY)) {
        return explain_string(cursor, error);
    }
    if (found[0] == '/' && found[1] == '*') {
        return fail_here(cursor, error, "this comment is never closed; end it with */");
    }
    KeelPlace place = keel_json_cursor_place(cursor);
    if (strncmp(found, "\xc2\xa0", 2) == 0) {
        return fail_here(cursor, error, "this is a no-break space; replace it with a plain one");
    }
    if (word_size(found) == 0) {
        return keel_fail_at(error, KEEL_ERROR_SYNTAX, place,
                            "expected %s, not the byte 0x%02x; is the file text in UTF-8?",
                            expected, (unsigned char)*found);
    }
    return keel_fail_at(error, KEEL_ERROR_SYNTAX, place, "expected %s, not '%.*s'%s", expected,
                        word_size(found), found, hint(cursor));
}
