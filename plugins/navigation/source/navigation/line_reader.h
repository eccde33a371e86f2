/// Splits a text file into lines and words, and knows where each one stands.
#pragma once

#include <keel/core/error.h>
#include <keel/core/string.h>

/// A piece of the file.
typedef struct Word {
    const char *chars;
    size_t length;
} Word;

/// The arguments for `%.*s` that show a word in a message, cut short if it is long.
#define SHOW_WORD(word) (int)((word).length < 40 ? (word).length : 40), (word).chars

typedef struct LineReader {
    const char *path;
    KeelError *error;
    KeelString text;
    size_t position; ///< Where the next line starts.
    uint32_t line_number;
    const char *line_start;
    /// What has not been taken of the line. It has no white space at either end.
    Word rest;
} LineReader;

/// Reads the file. Close the reader even if that fails.
bool keel_line_reader_open(LineReader *reader, const char *path, KeelError *error);

void keel_line_reader_close(LineReader *reader);

/// Moves to the next line that is not blank. At the end it returns false, and stands on the line
/// after the last such one.
bool keel_line_reader_next(LineReader *reader);

/// Takes the line's first remaining word, which is empty if there is none.
Word keel_line_reader_take_first(LineReader *reader);

/// Takes the line's last remaining word, which is empty if there is none.
Word keel_line_reader_take_last(LineReader *reader);

/// Reads `word`, which messages call `name`, as a whole number from `low` to `high`.
bool keel_line_reader_integer(const LineReader *reader, Word word, const char *name, int32_t low,
                              int32_t high, int32_t *value);

/// Reports a fault at `where`, a character of this line or null, and returns false.
bool keel_line_reader_fail(const LineReader *reader, KeelErrorCode code, const char *where,
                           const char *format, ...) KEEL_PRINTF(4, 5);

/// Whether the word is `keyword`, which is in lower case, written in any case.
bool keel_word_is(Word word, const char *keyword);
