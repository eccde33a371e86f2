/// Walks through JSON text one token ahead of the parser.
///
/// It knows the line and column where each token starts, blanks comments and trailing commas before
/// the parser meets them, and explains what the parser refuses.
#pragma once

#include <keel/core/error.h>

/// What the grammar allows next.
typedef enum KeelJsonExpected {
    KEEL_EXPECT_VALUE,
    KEEL_EXPECT_KEY,
    KEEL_EXPECT_COLON,
    KEEL_EXPECT_MORE_ELEMENTS,
    KEEL_EXPECT_MORE_MEMBERS,
    KEEL_EXPECT_END,
} KeelJsonExpected;

/// A position in text that may be overwritten, and that ends with a NUL.
typedef struct KeelJsonCursor {
    char *next; ///< The start of the next token.
    const char *end;
    KeelJsonExpected expected;
    const char *file;
    uint32_t line;
    /// The start of the line, moved on by one for each byte that only continues a character.
    const char *column_origin;
} KeelJsonCursor;

/// Where the next token starts.
KEEL_INLINE KeelPlace keel_json_cursor_place(const KeelJsonCursor *cursor) {
    return (KeelPlace){cursor->file, cursor->line,
                       (uint32_t)(cursor->next - cursor->column_origin) + 1};
}

/// Moves over white space, comments and the expected separator, to the next token.
void keel_json_cursor_advance(KeelJsonCursor *cursor, KeelJsonExpected expected);

/// Moves to `end`, over a string that the parser has accepted. False if it is not Unicode.
bool keel_json_cursor_pass_string(KeelJsonCursor *cursor, const char *end, KeelError *error);

/// Says why the next token is wrong, and returns false.
bool keel_json_cursor_explain(KeelJsonCursor *cursor, KeelError *error);
