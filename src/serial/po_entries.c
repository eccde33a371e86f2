#include "serial/po_entries.h"

#include "serial/utf8.h"

#include <string.h>

static KeelPlace place_of(const KeelPoCursor *cursor) {
    return (KeelPlace){cursor->file, cursor->line, 0};
}

static void skip_space(KeelPoCursor *cursor) {
    for (; *cursor->at && strchr(" \t\r\n", *cursor->at); cursor->at++) {
        cursor->line += cursor->at[0] == '\n' || (cursor->at[0] == '\r' && cursor->at[1] != '\n');
    }
}

/// Tells whether they mark the entry that follows as fuzzy.
static bool skip_comments(KeelPoCursor *cursor) {
    bool is_fuzzy = false;
    for (skip_space(cursor); *cursor->at == '#'; skip_space(cursor)) {
        KeelString line = keel_string_from(cursor->at, strcspn(cursor->at, "\r\n"));
        is_fuzzy |= line.chars[1] == ',' && strstr(line.chars, "fuzzy");
        is_fuzzy &= line.chars[1] != '~'; // The flags were those of an obsolete entry.
        cursor->at += line.length;
        keel_string_free(&line);
    }
    return is_fuzzy;
}

static bool take_keyword(KeelPoCursor *cursor, const char *keyword) {
    size_t length = strlen(keyword);
    bool is_there = strncmp(cursor->at, keyword, length) == 0 && cursor->at[length] &&
                    strchr(" \t\r\n\"", cursor->at[length]);
    cursor->at += is_there ? length : 0;
    return is_there;
}

/// Reads up to `most` digits. The byte is 0 if there are none, or they make none.
static char take_digits(KeelPoCursor *cursor, unsigned base, unsigned most) {
    static const char digits[] = "0123456789abcdef";
    unsigned value = 0;
    for (; most > 0; most--, cursor->at++) {
        bool is_capital = *cursor->at >= 'A' && *cursor->at <= 'F';
        const char *digit = memchr(digits, *cursor->at + (is_capital ? 'a' - 'A' : 0), base);
        if (!digit) {
            break;
        }
        value = value * base + (unsigned)(digit - digits);
    }
    return (char)(value <= UINT8_MAX ? value : 0);
}

/// The byte that the escape after a backslash stands for, or 0.
static char take_escape(KeelPoCursor *cursor) {
    static const char letters[] = "ntrabfv\\\"", meanings[] = "\n\t\r\a\b\f\v\\\"";
    const char *letter = memchr(letters, *cursor->at, sizeof letters - 1);
    bool is_hexadecimal = *cursor->at == 'x';
    cursor->at += letter || is_hexadecimal;
    if (letter) {
        return meanings[letter - letters];
    }
    return take_digits(cursor, is_hexadecimal ? 16 : 8, is_hexadecimal ? 2 : 3);
}

static bool append_quoted(KeelPoCursor *cursor, KeelString *string, KeelError *error) {
    for (cursor->at++; *cursor->at != '"';) {
        size_t plain = strcspn(cursor->at, "\"\\\r\n");
        keel_string_append_bytes(string, cursor->at, plain);
        cursor->at += plain;
        if (*cursor->at == '\\') {
            cursor->at++;
            char meaning = take_escape(cursor);
            if (!meaning) {
                return keel_fail_at(error, KEEL_ERROR_SYNTAX, place_of(cursor),
                                    "a backslash here starts no escape; write \\\\ for one");
            }
            keel_string_append_char(string, meaning);
        } else if (*cursor->at != '"') {
            return keel_fail_at(error, KEEL_ERROR_SYNTAX, place_of(cursor),
                                "this string is not closed; end it with \" on the same line");
        }
    }
    cursor->at++;
    return true;
}

/// Reads the strings after a keyword, as one.
static bool read_string(KeelPoCursor *cursor, KeelString *string, KeelError *error) {
    KeelPlace start = place_of(cursor);
    skip_space(cursor);
    if (*cursor->at != '"') {
        return keel_fail_at(error, KEEL_ERROR_SYNTAX, start, "expected a string in \"quotes\"");
    }
    for (; *cursor->at == '"'; skip_space(cursor)) {
        if (!append_quoted(cursor, string, error)) {
            return false;
        }
    }
    return keel_utf8_is_valid(string) ||
           keel_fail_at(error, KEEL_ERROR_SYNTAX, start,
                        "this is not UTF-8; convert the file with `msgconv --to-code=UTF-8`");
}

static bool read_member(KeelPoCursor *cursor, const char *keyword, KeelString *string,
                        KeelError *error) {
    return take_keyword(cursor, keyword)
               ? read_string(cursor, string, error)
               : keel_fail_at(error, KEEL_ERROR_SYNTAX, place_of(cursor), "expected %s%s", keyword,
                              cursor->at == cursor->end ? ", but the file ends" : "");
}

static bool read_form(KeelPoCursor *cursor, KeelPoEntry *entry, KeelError *error) {
    KeelString keyword =
        keel_string_format(entry->is_plural ? "msgstr[%zu]" : "msgstr", entry->forms.count);
    keel_array_add(&entry->forms, (KeelString){0});
    bool ok = read_member(cursor, keyword.chars, &keel_array_last(&entry->forms), error);
    keel_string_free(&keyword);
    return ok;
}

bool keel_po_read_entry(KeelPoCursor *cursor, KeelPoEntry *entry, KeelError *error) {
    entry->is_fuzzy = skip_comments(cursor);
    entry->place = place_of(cursor);
    if (cursor->at == cursor->end) {
        return true;
    }
    bool ok = (!take_keyword(cursor, "msgctxt") || read_string(cursor, &entry->context, error)) &&
              read_member(cursor, "msgid", &entry->id, error);
    entry->is_plural = ok && take_keyword(cursor, "msgid_plural");
    KeelString plural = {0};
    ok = ok && (!entry->is_plural || read_string(cursor, &plural, error)) &&
         read_form(cursor, entry, error);
    keel_string_free(&plural);
    while (ok && entry->is_plural && strncmp(cursor->at, "msgstr", strlen("msgstr")) == 0) {
        ok = read_form(cursor, entry, error);
    }
    return ok;
}

void keel_po_entry_free(KeelPoEntry *entry) {
    keel_string_free(&entry->context);
    keel_string_free(&entry->id);
    keel_strings_free(&entry->forms);
}
