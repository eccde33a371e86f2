#include "content/json_text.h"

#include "content/json_scan.h"

#include <keel/serial/json.h>

#include <string.h>

enum {
    LINE_WIDTH = 100
};

static bool is_container(const KeelNode *node) {
    return node->kind == KEEL_NODE_ARRAY || node->kind == KEEL_NODE_OBJECT;
}

static bool is_line_end(char character) {
    return character == '\n' || character == '\r';
}

static void splice(KeelString *text, size_t start, size_t end, const KeelString *part) {
    keel_string_remove(text, start, end - start);
    keel_string_insert(text, start, keel_string_chars(part));
}

// A line ending like the text's, and the indentation of the line that `at` lies in.
static KeelString line_break_at(const KeelString *text, size_t at) {
    size_t first_end = strcspn(text->chars, "\r\n"), start = scan_line_start(text->chars, at);
    KeelString line_break =
        keel_string_substring(text, first_end, scan_line_break(text->chars, first_end) - first_end);
    keel_string_append(&line_break, line_break.length == 0 ? "\n" : "");
    keel_string_append_bytes(&line_break, text->chars + start,
                             scan_blanks(text->chars, start) - start);
    return line_break;
}

static KeelString indented(const KeelString *line_break) {
    KeelString deeper = keel_string_copy(line_break);
    keel_string_append(&deeper, keel_string_ends_with(line_break, "\t") ? "\t" : "  ");
    return deeper;
}

static void append_word(KeelString *text, const KeelNode *node) {
    KeelJsonWriter writer = {0};
    keel_json_write_node(&writer, node);
    keel_string_append(text, writer.text.chars);
    keel_string_free(&writer.text);
}

static void append_quoted(KeelString *text, const char *chars) {
    append_word(
        text,
        &(KeelNode){.kind = KEEL_NODE_STRING, .text = chars, .count = (uint32_t)strlen(chars)});
}

// The objects of an array get a line each, and all else runs on.
static void append_item(KeelString *text, const char *key, const KeelNode *value,
                        const KeelString *line_break) {
    if (key) {
        append_quoted(text, key);
        keel_string_append(text, ": ");
    }
    if (!is_container(value)) {
        append_word(text, value);
        return;
    }
    bool is_array = value->kind == KEEL_NODE_ARRAY;
    bool breaks = is_array && value->count > 0 && value->items[0].kind == KEEL_NODE_OBJECT;
    KeelString inner = breaks ? indented(line_break) : keel_string_copy(line_break);
    keel_string_append_char(text, is_array ? '[' : '{');
    for (uint32_t i = 0; i < value->count; i++) {
        keel_string_append(text, i > 0 ? "," : "");
        keel_string_append(text, breaks ? inner.chars : i > 0 ? " " : "");
        append_item(text, is_array ? NULL : value->items[i].key, &value->items[i], &inner);
    }
    keel_string_append_char(text, is_array ? ']' : '}');
    keel_string_free(&inner);
}

KeelString json_text_of(const KeelString *text, const KeelNode *node) {
    size_t start = scan_offset(text->chars, keel_node_place(node));
    return keel_string_substring(text, start, scan_value(text->chars, start) - start);
}

void json_text_replace(KeelString *text, const KeelNode *node, const KeelNode *value) {
    size_t start = scan_offset(text->chars, keel_node_place(node));
    KeelString line_break = line_break_at(text, start), part = {0};
    append_item(&part, NULL, value, &line_break);
    splice(text, start, scan_value(text->chars, start), &part);
    keel_string_free(&part);
    keel_string_free(&line_break);
}

void json_text_rename(KeelString *text, const KeelNode *member, const char *key) {
    size_t start = scan_offset(text->chars, keel_node_key_place(member));
    KeelString part = {0};
    append_quoted(&part, key);
    splice(text, start, scan_value(text->chars, start), &part);
    keel_string_free(&part);
}

static size_t past_comma(ItemSpan item) {
    return item.comma ? item.comma + 1 : item.end;
}

// The start of the first line between item `index`, which starts its line, and what comes before.
static size_t lead_start(const char *text, const ContainerSpan *span, size_t index) {
    size_t before = index > 0 ? past_comma(span->items.items[index - 1]) : span->open + 1;
    size_t at = scan_line_break(text, scan_rest_of_line(text, before));
    // Blank lines set items apart, and belong to none.
    while (is_line_end(text[scan_blanks(text, at)])) {
        at = scan_line_break(text, scan_blanks(text, at));
    }
    return at;
}

/// An item that is about to be inserted.
typedef struct Newcomer {
    const char *key;
    const KeelNode *value;
} Newcomer;

static void insert_into_empty(KeelString *text, const ContainerSpan *span, Newcomer item) {
    bool spans_lines = scan_line_start(text->chars, span->close) > span->open;
    bool breaks = spans_lines || (!item.key && item.value->kind == KEEL_NODE_OBJECT);
    KeelString outer = line_break_at(text, span->open);
    KeelString line_break = breaks ? indented(&outer) : keel_string_copy(&outer);
    KeelString part = keel_string(breaks ? line_break.chars : "");
    append_item(&part, item.key, item.value, &line_break);
    keel_string_insert(text, scan_rest_of_line(text->chars, span->open + 1), part.chars);
    keel_string_free(&part);
    keel_string_free(&line_break);
    keel_string_free(&outer);
}

static void insert_before(KeelString *text, const ContainerSpan *span, size_t index,
                          Newcomer item) {
    size_t at = span->items.items[index].start;
    bool breaks = scan_starts_line(text->chars, at);
    KeelString line_break = line_break_at(text, at), part = {0};
    append_item(&part, item.key, item.value, &line_break);
    keel_string_append_format(&part, ",%s", breaks ? line_break.chars : " ");
    keel_string_insert(text,
                       breaks ? scan_blanks(text->chars, lead_start(text->chars, span, index)) : at,
                       part.chars);
    keel_string_free(&part);
    keel_string_free(&line_break);
}

// Null if a new last item can share the line of the one before it. The caller frees it.
static KeelString line_break_after(const KeelString *text, const ContainerSpan *span,
                                   Newcomer item) {
    ItemSpan first = span->items.items[0], last = keel_array_last(&span->items);
    KeelString line_break = line_break_at(text, last.start);
    if (scan_starts_line(text->chars, last.start)) {
        return line_break;
    }
    KeelString part = {0};
    append_item(&part, item.key, item.value, &line_break);
    size_t end_line = scan_line_start(text->chars, last.end);
    bool fits = last.end - end_line + strcspn(part.chars, "\r\n") < LINE_WIDTH;
    keel_string_free(&part);
    if (fits && end_line <= last.start) {
        keel_string_free(&line_break);
    } else if (scan_line_start(text->chars, last.start) <= first.start &&
               !scan_starts_line(text->chars, first.start)) {
        keel_string_append_char(&line_break, ' ');
    }
    return line_break;
}

static void append_last(KeelString *text, const ContainerSpan *span, Newcomer item) {
    ItemSpan last = keel_array_last(&span->items);
    KeelString line_break = line_break_after(text, span, item);
    bool breaks = line_break.length > 0;
    if (!breaks) {
        line_break = line_break_at(text, last.start);
    }
    KeelString part = keel_string(breaks ? line_break.chars : " ");
    append_item(&part, item.key, item.value, &line_break);
    keel_string_append(&part, last.comma ? "," : "");
    // A comment at the end of the line stays with the item that it is about.
    size_t at = past_comma(last), line_end = scan_rest_of_line(text->chars, at);
    keel_string_insert(text, breaks && is_line_end(text->chars[line_end]) ? line_end : at,
                       part.chars);
    keel_string_insert(text, last.end, last.comma ? "" : ",");
    keel_string_free(&part);
    keel_string_free(&line_break);
}

void json_text_insert(KeelString *text, const KeelNode *container, size_t index, const char *key,
                      const KeelNode *value) {
    ContainerSpan span = scan_container(text->chars, container);
    Newcomer item = {key, value};
    if (span.items.count == 0) {
        insert_into_empty(text, &span, item);
    } else if (index < span.items.count) {
        insert_before(text, &span, index, item);
    } else {
        append_last(text, &span, item);
    }
    keel_array_free(&span.items);
}

// Removes the bytes with the white space that only they needed.
static void remove_with_space(KeelString *text, size_t start, size_t end, size_t previous_end) {
    const char *chars = text->chars;
    size_t next = scan_blanks(chars, end);
    bool is_last = chars[next] == ']' || chars[next] == '}';
    bool follows_space = previous_end + strspn(chars + previous_end, " \t\r\n") == start;
    if (is_last && follows_space) {
        start = previous_end;
    } else if (!is_line_end(chars[next])) {
        end = next;
    } else if (scan_starts_line(chars, start)) {
        start = scan_line_start(chars, start);
        end = scan_line_break(chars, next);
    } else {
        while (chars[start - 1] == ' ' || chars[start - 1] == '\t') {
            start--;
        }
    }
    keel_string_remove(text, start, end - start);
}

void json_text_remove(KeelString *text, const KeelNode *container, size_t index) {
    ContainerSpan span = scan_container(text->chars, container);
    ItemSpan item = keel_array_at(&span.items, index);
    size_t previous_comma = index > 0 ? span.items.items[index - 1].comma : 0;
    if (item.comma) {
        keel_string_remove(text, item.comma, 1);
    }
    remove_with_space(text, item.start, item.end, (index > 0 ? previous_comma : span.open) + 1);
    if (!item.comma && previous_comma) {
        keel_string_remove(text, previous_comma, 1);
    }
    keel_array_free(&span.items);
}

/// What moves with an element: itself and the comments above it, and the comment after its comma.
typedef struct Block {
    size_t start, end, tail_start, tail_end;
} Block;

static Block block_of(const char *text, const ContainerSpan *span, size_t index, bool has_lines) {
    ItemSpan item = span->items.items[index];
    size_t tail = past_comma(item);
    if (!has_lines) {
        return (Block){item.start, item.end, tail, tail};
    }
    return (Block){scan_blanks(text, lead_start(text, span, index)), item.end, tail,
                   scan_rest_of_line(text, tail)};
}

void json_text_move(KeelString *text, const KeelNode *array, size_t from, size_t to) {
    ContainerSpan span = scan_container(text->chars, array);
    KeelString old = keel_string_copy(text);
    size_t low = from < to ? from : to, high = from < to ? to : from;
    bool has_lines = true;
    for (size_t i = low; i <= high; i++) {
        ItemSpan item = span.items.items[i];
        has_lines &= scan_starts_line(old.chars, item.start) &&
                     is_line_end(old.chars[scan_rest_of_line(old.chars, past_comma(item))]);
    }
    for (size_t i = high + 1; i-- > low;) {
        size_t source = i == to ? from : from < to ? i + 1 : i - 1;
        Block place = block_of(old.chars, &span, i, has_lines);
        Block block = block_of(old.chars, &span, source, has_lines);
        KeelString body = keel_string_substring(&old, block.start, block.end - block.start);
        KeelString tail =
            keel_string_substring(&old, block.tail_start, block.tail_end - block.tail_start);
        splice(text, place.tail_start, place.tail_end, &tail);
        splice(text, place.start, place.end, &body);
        keel_string_free(&tail);
        keel_string_free(&body);
    }
    keel_string_free(&old);
    keel_array_free(&span.items);
}

void json_text_wrap_in_array(KeelString *text, const KeelNode *root) {
    size_t start = scan_offset(text->chars, keel_node_place(root));
    KeelString line_break = line_break_at(text, start);
    KeelString closing = keel_string_format("%s]", line_break.chars);
    keel_string_insert(text, scan_value(text->chars, start), closing.chars);
    keel_string_insert(text, start, line_break.chars);
    keel_string_insert(text, start, "[");
    keel_string_free(&closing);
    keel_string_free(&line_break);
}
