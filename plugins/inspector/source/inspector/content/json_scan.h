/// Finds the bytes of values in JSON that has already been parsed, and so is well formed.
#pragma once

#include <keel/core/string.h>
#include <keel/serial/document.h>

/// The offset that a line and a column of the parser's stand for.
size_t scan_offset(const char *text, KeelPlace place);

/// The end of the value or key that starts at `at`.
size_t scan_value(const char *text, size_t at);

/// The first byte from `at` on that is neither white space nor in a comment.
size_t scan_gap(const char *text, size_t at);

/// The same, but it stops at the end of the line.
size_t scan_rest_of_line(const char *text, size_t at);

/// The first byte from `at` on that is no space or tab.
size_t scan_blanks(const char *text, size_t at);

/// The start of the line that `at` lies in.
size_t scan_line_start(const char *text, size_t at);

/// Where the next line starts, if one ends at `at`; otherwise `at`.
size_t scan_line_break(const char *text, size_t at);

/// Whether only spaces and tabs come before `at` in its line.
bool scan_starts_line(const char *text, size_t at);

/// An element, or a member with its key.
typedef struct ItemSpan {
    size_t start, end;
    size_t comma; ///< Of the one that follows it, or 0.
} ItemSpan;

/// An array or an object. Free `items`.
typedef struct ContainerSpan {
    size_t open, close; ///< Of its brackets.
    KEEL_ARRAY(ItemSpan) items;
} ContainerSpan;

ContainerSpan scan_container(const char *text, const KeelNode *container);
