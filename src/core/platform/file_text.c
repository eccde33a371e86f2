#include <keel/core/platform/file.h>

/// UTF-16 that is being read.
typedef struct Utf16 {
    const unsigned char *next, *end;
    bool is_big_endian;
} Utf16;

static bool take_unit(Utf16 *text, uint32_t *unit) {
    if (text->end - text->next < 2) {
        return false;
    }
    uint32_t first = text->next[0], second = text->next[1];
    *unit = text->is_big_endian ? first << 8 | second : second << 8 | first;
    text->next += 2;
    return true;
}

static bool take_character(Utf16 *text, uint32_t *character) {
    if (!take_unit(text, character)) {
        return false;
    }
    if (*character < 0xD800 || *character > 0xDFFF) {
        return true;
    }
    uint32_t low;
    if (*character >= 0xDC00 || !take_unit(text, &low) || low < 0xDC00 || low > 0xDFFF) {
        return false;
    }
    *character = 0x10000 + ((*character - 0xD800) << 10) + (low - 0xDC00);
    return true;
}

static void append_utf8(KeelString *text, uint32_t character) {
    static const uint32_t lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    keel_string_append_char(text, (char)(lead_bits[following] | character >> 6 * following));
    while (following-- > 0) {
        keel_string_append_char(text, (char)(0x80 | (character >> 6 * following & 0x3F)));
    }
}

/// Converts `text`, which starts with a UTF-16 byte-order mark, in place.
static bool convert_utf16(KeelString *text, const char *path, KeelError *error) {
    const unsigned char *bytes = (const unsigned char *)text->chars;
    Utf16 source = {bytes + 2, bytes + text->length, bytes[0] == 0xFE};
    KeelPlace place = {.file = path, .line = 1};
    KeelString converted = {0};
    keel_string_reserve(&converted, text->length / 2);
    while (source.next < source.end) {
        uint32_t character;
        if (!take_character(&source, &character)) {
            keel_string_free(&converted);
            return keel_fail_at(error, KEEL_ERROR_SYNTAX, place,
                                "the UTF-16 text is damaged or cut off; save the file as UTF-8");
        }
        place.line += character == '\n';
        append_utf8(&converted, character);
    }
    keel_string_free(text);
    *text = converted;
    return true;
}

bool keel_file_decode_text(KeelString *text, const char *path, KeelError *error) {
    bool is_utf16 =
        keel_string_starts_with(text, "\xFF\xFE") || keel_string_starts_with(text, "\xFE\xFF");
    if (is_utf16 && !convert_utf16(text, path, error)) {
        return false;
    }
    if (keel_string_starts_with(text, "\xEF\xBB\xBF")) {
        keel_string_remove(text, 0, 3);
    }
    return true;
}

bool keel_file_read_text(const char *path, KeelString *contents, KeelError *error) {
    KeelString text = {0};
    if (!keel_file_read(path, &text, error) || !keel_file_decode_text(&text, path, error)) {
        keel_string_free(&text);
        return false;
    }
    keel_string_free(contents);
    *contents = text;
    return true;
}
