#include "serial/json_write.h"

#include "serial/utf8.h"

#include <keel/core/number.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

// What `KeelJsonWriter.open` holds for each level.
enum {
    IN_ARRAY = '[',
    BEFORE_KEY = '{',
    AFTER_KEY = ':'
};

static char *innermost(const KeelJsonWriter *writer) {
    return writer->open.length ? &writer->open.chars[writer->open.length - 1] : NULL;
}

static bool has_no_items(const KeelJsonWriter *writer) {
    char last = writer->text.chars[writer->text.length - 1];
    return last == '[' || last == '{';
}

static void break_line(KeelJsonWriter *writer) {
    if (writer->indented) {
        keel_string_append_char(&writer->text, '\n');
        for (size_t i = 0; i < writer->open.length; i++) {
            keel_string_append(&writer->text, "  ");
        }
    }
}

static void start_item(KeelJsonWriter *writer) {
    if (!has_no_items(writer)) {
        keel_string_append_char(&writer->text, ',');
    }
    break_line(writer);
}

void keel_json_start_value(KeelJsonWriter *writer) {
    char *state = innermost(writer);
    if (!state) {
        return;
    }
    KEEL_REQUIRE(*state != BEFORE_KEY, "a value in a JSON object needs keel_json_write_key first");
    if (*state == AFTER_KEY) {
        *state = BEFORE_KEY;
    } else {
        start_item(writer);
    }
}

static void begin(KeelJsonWriter *writer, char bracket) {
    keel_json_start_value(writer);
    keel_string_append_char(&writer->text, bracket);
    keel_string_append_char(&writer->open, bracket);
}

void keel_json_begin_object(KeelJsonWriter *writer) {
    begin(writer, '{');
}

void keel_json_begin_array(KeelJsonWriter *writer) {
    begin(writer, '[');
}

void keel_json_end(KeelJsonWriter *writer) {
    const char *state = innermost(writer);
    KEEL_REQUIRE(state, "keel_json_end: nothing is open");
    KEEL_REQUIRE(*state != AFTER_KEY, "keel_json_end: the last key has no value");
    char bracket = *state == IN_ARRAY ? ']' : '}';
    keel_string_remove(&writer->open, writer->open.length - 1, 1);
    if (!has_no_items(writer)) {
        break_line(writer);
    }
    keel_string_append_char(&writer->text, bracket);
    if (writer->open.length == 0) {
        keel_string_free(&writer->open);
    }
}

static void append_escape(KeelString *text, unsigned char byte) {
    static const char escaped[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";
    const char *found = byte ? strchr(escaped, byte) : NULL;
    if (found) {
        keel_string_append_char(text, '\\');
        keel_string_append_char(text, letters[found - escaped]);
    } else if (byte < ' ') {
        keel_string_append_format(text, "\\u%04x", byte);
    } else {
        keel_string_append(text, "\xef\xbf\xbd");
    }
}

static void append_quoted(KeelString *text, const char *chars, size_t length) {
    keel_string_append_char(text, '"');
    size_t written = 0;
    for (size_t i = 0; i < length;) {
        unsigned char byte = (unsigned char)chars[i];
        size_t size = keel_utf8_character_size(chars + i);
        if (size > 0 && byte >= ' ' && byte != '"' && byte != '\\') {
            i += size;
            continue;
        }
        keel_string_append_bytes(text, chars + written, i - written);
        append_escape(text, byte);
        written = ++i;
    }
    keel_string_append_bytes(text, chars + written, length - written);
    keel_string_append_char(text, '"');
}

void keel_json_write_key(KeelJsonWriter *writer, const char *key) {
    char *state = innermost(writer);
    KEEL_REQUIRE(state && *state == BEFORE_KEY,
                 "keel_json_write_key: \"%s\" is not where a key goes", key);
    *state = AFTER_KEY;
    start_item(writer);
    append_quoted(&writer->text, key, strlen(key));
    keel_string_append(&writer->text, writer->indented ? ": " : ":");
}

void keel_json_write_bytes(KeelJsonWriter *writer, const char *chars, size_t length) {
    keel_json_start_value(writer);
    append_quoted(&writer->text, chars, length);
}

static void write_word(KeelJsonWriter *writer, const char *word) {
    keel_json_start_value(writer);
    keel_string_append(&writer->text, word);
}

void keel_json_write_string(KeelJsonWriter *writer, const char *text) {
    if (text) {
        keel_json_write_bytes(writer, text, strlen(text));
    } else {
        write_word(writer, "null");
    }
}

void keel_json_write_bool(KeelJsonWriter *writer, bool value) {
    write_word(writer, value ? "true" : "false");
}

void keel_json_write_integer(KeelJsonWriter *writer, int64_t value) {
    keel_json_start_value(writer);
    keel_string_append_format(&writer->text, "%" PRId64, value);
}

void keel_json_write_double(KeelJsonWriter *writer, double value) {
    if (isfinite(value)) {
        keel_json_start_value(writer);
        keel_string_append_double(&writer->text, value);
    } else {
        keel_json_write_string(writer, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    }
}

void keel_json_write_node(KeelJsonWriter *writer, const KeelNode *node) {
    if (node->kind == KEEL_NODE_STRING) {
        keel_json_write_bytes(writer, node->text, node->count);
    } else if (node->kind != KEEL_NODE_ARRAY && node->kind != KEEL_NODE_OBJECT) {
        write_word(writer, node->text);
    } else {
        begin(writer, node->kind == KEEL_NODE_ARRAY ? '[' : '{');
        for (uint32_t i = 0; i < node->count; i++) {
            if (node->kind == KEEL_NODE_OBJECT) {
                keel_json_write_key(writer, node->items[i].key);
            }
            keel_json_write_node(writer, &node->items[i]);
        }
        keel_json_end(writer);
    }
}
