// The operations that look at a string's characters.
#include <keel/core/string.h>

#include "core/ascii.h"

#include <keel/core/error.h>

#include <string.h>

size_t keel_string_find(const KeelString *string, const char *part, size_t start) {
    KEEL_REQUIRE(start <= string->length,
                 "keel_string_find: position %zu is out of range; the length is %zu", start,
                 string->length);
    const char *chars = keel_string_chars(string);
    // `part` has no NUL, so it lies wholly within one of the runs between the string's NULs.
    for (; start <= string->length; start += strlen(chars + start) + 1) {
        const char *found = strstr(chars + start, part ? part : "");
        if (found) {
            return (size_t)(found - chars);
        }
    }
    return KEEL_NOT_FOUND;
}

bool keel_string_starts_with(const KeelString *string, const char *prefix) {
    KeelString part = keel_string_borrow(prefix);
    return part.length <= string->length &&
           memcmp(keel_string_chars(string), keel_string_chars(&part), part.length) == 0;
}

bool keel_string_ends_with(const KeelString *string, const char *suffix) {
    KeelString part = keel_string_borrow(suffix);
    const char *end = keel_string_chars(string) + string->length;
    return part.length <= string->length &&
           memcmp(end - part.length, keel_string_chars(&part), part.length) == 0;
}

bool keel_string_equal(const KeelString *a, const KeelString *b) {
    return a->length == b->length && (a->length == 0 || memcmp(a->chars, b->chars, a->length) == 0);
}

int keel_string_compare(const KeelString *a, const KeelString *b) {
    size_t shared = a->length < b->length ? a->length : b->length;
    int order = memcmp(keel_string_chars(a), keel_string_chars(b), shared);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

KeelStrings keel_string_split(const KeelString *string, const char *separator) {
    KEEL_REQUIRE(separator && *separator, "keel_string_split: the separator is empty");
    KeelStrings parts = {0};
    for (size_t start = 0;;) {
        size_t end = keel_string_find(string, separator, start);
        keel_array_add(&parts, keel_string_substring(string, start, end - start));
        if (end == KEEL_NOT_FOUND) {
            return parts;
        }
        start = end + strlen(separator);
    }
}

size_t keel_string_replace(KeelString *string, const char *part, const char *replacement) {
    KEEL_REQUIRE(part && *part, "keel_string_replace: the part to replace is empty");
    KeelString result = {0};
    size_t count = 0;
    size_t start = 0;
    for (size_t found; (found = keel_string_find(string, part, start)) != KEEL_NOT_FOUND; count++) {
        keel_string_append_bytes(&result, string->chars + start, found - start);
        keel_string_append(&result, replacement);
        start = found + strlen(part);
    }
    if (count > 0) {
        keel_string_append_bytes(&result, string->chars + start, string->length - start);
        keel_string_free(string);
        *string = result;
    }
    return count;
}

void keel_string_trim(KeelString *string) {
    size_t start = 0;
    size_t end = string->length;
    while (start < end && keel_ascii_is_space(string->chars[start])) {
        start++;
    }
    while (start < end && keel_ascii_is_space(string->chars[end - 1])) {
        end--;
    }
    keel_string_remove(string, end, SIZE_MAX);
    keel_string_remove(string, 0, start);
}

static void convert_each(KeelString *string, char (*convert)(char)) {
    keel_string_reserve(string, string->length);
    for (size_t i = 0; i < string->length; i++) {
        string->chars[i] = convert(string->chars[i]);
    }
}

void keel_string_to_lower(KeelString *string) {
    convert_each(string, keel_ascii_lower);
}

void keel_string_to_upper(KeelString *string) {
    convert_each(string, keel_ascii_upper);
}
