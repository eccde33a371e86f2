#include "content/json_scan.h"

#include <string.h>

size_t scan_line_break(const char *text, size_t at) {
    at += text[at] == '\r';
    return at + (text[at] == '\n');
}

size_t scan_offset(const char *text, KeelPlace place) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t at = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    for (uint32_t line = 1; line < place.line; line++) {
        at = scan_line_break(text, at + strcspn(text + at, "\r\n"));
    }
    // As in the parser, a continuation byte takes no column, even where a comment is not UTF-8.
    for (uint32_t column = 0; column < place.column; at++) {
        column += ((unsigned char)text[at] & 0xc0) != 0x80;
    }
    return at - 1;
}

static size_t scan_comment(const char *text, size_t at) {
    if (text[at] == '/' && text[at + 1] == '/') {
        return at + strcspn(text + at, "\r\n");
    }
    if (text[at] == '/' && text[at + 1] == '*') {
        return (size_t)(strstr(text + at + 2, "*/") + 2 - text);
    }
    return at;
}

static size_t scan_past(const char *text, size_t at, const char *spaces) {
    for (size_t before = SIZE_MAX; at != before;) {
        before = at;
        at = scan_comment(text, at + strspn(text + at, spaces));
    }
    return at;
}

size_t scan_gap(const char *text, size_t at) {
    return scan_past(text, at, " \t\r\n\f\v");
}

size_t scan_rest_of_line(const char *text, size_t at) {
    return scan_past(text, at, " \t");
}

size_t scan_blanks(const char *text, size_t at) {
    return at + strspn(text + at, " \t");
}

size_t scan_line_start(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != '\n' && text[at - 1] != '\r') {
        at--;
    }
    return at;
}

bool scan_starts_line(const char *text, size_t at) {
    return scan_blanks(text, scan_line_start(text, at)) == at;
}

static size_t scan_token(const char *text, size_t at) {
    if (text[at] != '"') {
        size_t length = strcspn(text + at, "[]{},:/ \t\r\n\f\v");
        return at + (length > 0 ? length : 1);
    }
    for (at++; text[at] != '"'; at++) {
        at += text[at] == '\\';
    }
    return at + 1;
}

size_t scan_value(const char *text, size_t at) {
    for (size_t depth = 0;; at = scan_gap(text, at)) {
        depth += text[at] == '[' || text[at] == '{';
        depth -= text[at] == ']' || text[at] == '}';
        at = scan_token(text, at);
        if (depth == 0) {
            return at;
        }
    }
}

ContainerSpan scan_container(const char *text, const KeelNode *container) {
    ContainerSpan span = {.open = scan_offset(text, keel_node_place(container))};
    size_t at = scan_gap(text, span.open + 1);
    for (uint32_t i = 0; i < container->count; i++) {
        ItemSpan item = {.start = at};
        if (container->kind == KEEL_NODE_OBJECT) {
            size_t colon = scan_gap(text, scan_value(text, at));
            at = scan_gap(text, colon + 1);
        }
        item.end = scan_value(text, at);
        at = scan_gap(text, item.end);
        if (text[at] == ',') {
            item.comma = at;
            at = scan_gap(text, at + 1);
        }
        keel_array_add(&span.items, item);
    }
    span.close = at;
    return span;
}
