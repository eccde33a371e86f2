// The only file that knows yajl. yajl checks the grammar and decodes strings; a cursor runs ahead
// of it for all that it lacks.
#include <keel/serial/json.h>

#include "serial/document_builder.h"
#include "serial/json_cursor.h"

#include <keel/core/memory.h>
#include <keel/core/platform/file.h>

#include <string.h>
#include <yajl/yajl_parse.h>

typedef struct Parser {
    yajl_handle yajl;
    char *text;
    KeelJsonCursor cursor;
    KeelDocumentBuilder builder;
    KeelJsonExpected after_value; // It depends on what the value lies in.
    const char *key;              // Of the member whose value comes next.
    KeelPlace key_place;
    KeelError *error;
} Parser;

static inline KeelNode *add_node(Parser *parser, KeelNodeKind kind) {
    KeelPlace place = keel_json_cursor_place(&parser->cursor);
    KeelNode *node = keel_array_add_zeroed(&parser->builder.nodes);
    node->kind = kind;
    node->file = place.file;
    node->line = place.line;
    node->column = place.column;
    if (parser->after_value == KEEL_EXPECT_MORE_MEMBERS) {
        node->key = parser->key;
        node->key_line = parser->key_place.line;
        node->key_column = parser->key_place.column;
    }
    return node;
}

static int add_word(Parser *parser, KeelNodeKind kind, const char *text, size_t length) {
    KeelNode *node = add_node(parser, kind);
    node->text = text;
    node->count = (uint32_t)length;
    parser->cursor.next += length;
    keel_json_cursor_advance(&parser->cursor, parser->after_value);
    return keel_builder_end_value(&parser->builder);
}

static int on_null(void *context) {
    return add_word(context, KEEL_NODE_NULL, "null", 4);
}

static int on_boolean(void *context, int value) {
    return add_word(context, KEEL_NODE_BOOL, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *context, const char *chars, size_t length) {
    Parser *parser = context;
    const char *text = keel_builder_copy_text(&parser->builder, chars, length);
    return add_word(parser, KEEL_NODE_NUMBER, text, length);
}

// A decoded string is never longer than its source, so it is stored over it. Null on failure.
static const char *take_string(Parser *parser, const unsigned char *decoded, size_t length) {
    char *text = parser->cursor.next + 1;
    const char *end = parser->text + yajl_get_bytes_consumed(parser->yajl);
    if (!keel_json_cursor_pass_string(&parser->cursor, end, parser->error)) {
        return NULL;
    }
    if ((const char *)decoded != text) {
        memmove(text, decoded, length);
    }
    text[length] = '\0';
    return text;
}

static int on_string(void *context, const unsigned char *decoded, size_t length) {
    Parser *parser = context;
    KeelNode *node = add_node(parser, KEEL_NODE_STRING);
    node->text = take_string(parser, decoded, length);
    node->count = (uint32_t)length;
    keel_json_cursor_advance(&parser->cursor, parser->after_value);
    return node->text && keel_builder_end_value(&parser->builder);
}

static int on_key(void *context, const unsigned char *decoded, size_t length) {
    Parser *parser = context;
    parser->key_place = keel_json_cursor_place(&parser->cursor);
    parser->key = take_string(parser, decoded, length);
    bool had_escapes = (const char *)decoded != parser->key;
    if (parser->key && had_escapes && strlen(parser->key) != length) {
        return keel_fail_at(parser->error, KEEL_ERROR_INVALID, parser->key_place,
                            "a key cannot hold \\u0000");
    }
    keel_json_cursor_advance(&parser->cursor, KEEL_EXPECT_COLON);
    return parser->key != NULL;
}

static KeelJsonExpected expected_after_item(const KeelNode *container) {
    if (!container) {
        return KEEL_EXPECT_END;
    }
    return container->kind == KEEL_NODE_ARRAY ? KEEL_EXPECT_MORE_ELEMENTS
                                              : KEEL_EXPECT_MORE_MEMBERS;
}

static int open_node(Parser *parser, KeelNodeKind kind, KeelJsonExpected first) {
    parser->after_value = expected_after_item(add_node(parser, kind));
    parser->cursor.next++;
    keel_json_cursor_advance(&parser->cursor, first);
    return keel_builder_open(&parser->builder, parser->error);
}

static int on_object(void *context) {
    return open_node(context, KEEL_NODE_OBJECT, KEEL_EXPECT_KEY);
}

static int on_array(void *context) {
    return open_node(context, KEEL_NODE_ARRAY, KEEL_EXPECT_VALUE);
}

static int on_end(void *context) {
    Parser *parser = context;
    bool closed = keel_builder_close(&parser->builder, parser->error);
    parser->after_value = expected_after_item(keel_builder_innermost(&parser->builder));
    parser->cursor.next++;
    keel_json_cursor_advance(&parser->cursor, parser->after_value);
    return closed && keel_builder_end_value(&parser->builder);
}

static const yajl_callbacks CALLBACKS = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

static void *allocate(void *context, size_t size) {
    (void)context;
    return keel_alloc(size);
}

static void *reallocate(void *context, void *block, size_t size) {
    (void)context;
    return keel_realloc(block, size);
}

static void release(void *context, void *block) {
    (void)context;
    keel_free(block);
}

static bool fail_cut_off(const Parser *parser) {
    KeelPlace place = keel_json_cursor_place(&parser->cursor);
    const KeelNode *open = keel_builder_innermost(&parser->builder);
    if (open) {
        return keel_fail_at(parser->error, KEEL_ERROR_SYNTAX, place,
                            "the text is cut off: the '%c' at line %u, column %u is never closed",
                            open->kind == KEEL_NODE_ARRAY ? '[' : '{', open->line, open->column);
    }
    return keel_fail_at(parser->error, KEEL_ERROR_SYNTAX, place, "%s",
                        parser->cursor.next == parser->cursor.end
                            ? "the text is empty or cut off: it holds no value"
                            : "the text is cut off in the middle of this value");
}

static bool run(Parser *parser) {
    KeelJsonCursor *cursor = &parser->cursor;
    keel_json_cursor_advance(cursor, KEEL_EXPECT_VALUE);
    yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)parser->text,
                                    (size_t)(cursor->end - parser->text));
    // yajl holds back a number at the very end, in case more digits follow.
    if (status == yajl_status_ok && parser->builder.nodes.count == 0) {
        (void)yajl_complete_parse(parser->yajl);
    }
    if (status == yajl_status_client_canceled) {
        return false;
    }
    if (cursor->expected == KEEL_EXPECT_END) {
        return cursor->next == cursor->end || keel_json_cursor_explain(cursor, parser->error);
    }
    return status == yajl_status_ok ? fail_cut_off(parser)
                                    : keel_json_cursor_explain(cursor, parser->error);
}

KeelDocument *keel_json_parse_into(KeelString source, const char *file, const KeelItemSink *sink,
                                   KeelError *error) {
    keel_string_reserve(&source, source.length); // Even an empty one must have characters.
    Parser parser = {.text = source.chars, .after_value = KEEL_EXPECT_END, .error = error};
    keel_builder_start(&parser.builder, file, source);
    parser.builder.sink = sink;
    if (keel_string_starts_with(&source, "\xef\xbb\xbf")) {
        parser.text += 3;
    }
    parser.cursor = (KeelJsonCursor){.next = parser.text,
                                     .end = source.chars + source.length,
                                     .file = parser.builder.file,
                                     .line = 1,
                                     .column_origin = parser.text};

    yajl_alloc_funcs allocator = {allocate, reallocate, release, NULL};
    parser.yajl = yajl_alloc(&CALLBACKS, &allocator, &parser);
    // The cursor's check is stricter, and yajl scans faster without its own.
    yajl_config(parser.yajl, yajl_dont_validate_strings, 1);
    bool parsed = run(&parser);
    yajl_free(parser.yajl);

    if (!parsed) {
        keel_builder_abandon(&parser.builder);
        return NULL;
    }
    return keel_builder_finish(&parser.builder);
}

KeelDocument *keel_json_parse(const char *text, size_t length, const char *file, KeelError *error) {
    if (length > KEEL_FILE_MAX_SIZE) {
        keel_fail_at(error, KEEL_ERROR_LIMIT, (KeelPlace){.file = file},
                     "the text is past the size limit of 1 GiB; split it");
        return NULL;
    }
    return keel_json_parse_into(keel_string_from(text, length), file, NULL, error);
}

KeelDocument *keel_json_parse_file(const char *path, KeelError *error) {
    KeelString source = {0};
    return keel_file_read_text(path, &source, error)
               ? keel_json_parse_into(source, path, NULL, error)
               : NULL;
}
