/// Constant texts. Like a compiler, the tool runs for a moment and frees nothing.
#pragma once

#include <keel/core/string.h>

typedef KEEL_ARRAY(const char *) Texts;

const char *text_format(const char *format, ...) KEEL_PRINTF(1, 2);

/// A C string literal with exactly these bytes, in ASCII.
const char *text_literal(const char *text);

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
bool text_is_identifier(const char *text);

bool texts_contain(const Texts *texts, const char *text);

/// The lines of a file, without their ends. It reports a file that cannot be read.
Texts texts_read_lines(const char *path);
