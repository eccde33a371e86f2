/// Tells UTF-8 from other bytes.
#pragma once

#include <keel/core/string.h>

/// The number of bytes in the character that starts `chars`, or 0 if they are not UTF-8. It reads
/// no further than the first byte that cannot continue a character, such as a terminator.
KEEL_INLINE size_t keel_utf8_character_size(const char *chars) {
    const unsigned char *bytes = (const unsigned char *)chars;
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return 0;
    }
    size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return overlong || surrogate || code > 0x10ffff ? 0 : size;
}

/// Whether all of `text` is UTF-8.
KEEL_INLINE bool keel_utf8_is_valid(const KeelString *text) {
    size_t size = 1;
    for (size_t at = 0; size > 0 && at < text->length; at += size) {
        size = keel_utf8_character_size(text->chars + at);
    }
    return size > 0;
}
