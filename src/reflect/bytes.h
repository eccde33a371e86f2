/// Moves and compares a few bytes without a call, since most values are small.
#pragma once

#include <keel/core/base.h>

#include <string.h>

/// Moves `size` bytes, from `width` to twice that, as two words that may overlap.
KEEL_ALWAYS_INLINE void keel_bytes_move_ends(char *to, const char *from, size_t size,
                                             size_t width) {
    char head[16], tail[16];
    memcpy(head, from, width);
    memcpy(tail, from + size - width, width);
    memcpy(to, head, width);
    memcpy(to + size - width, tail, width);
}

/// As `memmove`; with a size of 0 the pointers may be null.
KEEL_ALWAYS_INLINE void keel_bytes_move(void *to, const void *from, size_t size) {
    if (size >= 4 && size <= 8) {
        keel_bytes_move_ends(to, from, size, 4);
    } else if (size > 8 && size <= 16) {
        keel_bytes_move_ends(to, from, size, 8);
    } else if (size > 16 && size <= 32) {
        keel_bytes_move_ends(to, from, size, 16);
    } else if (size > 0) {
        memmove(to, from, size);
    }
}

KEEL_ALWAYS_INLINE bool keel_bytes_ends_equal(const char *a, const char *b, size_t size,
                                              size_t width) {
    return memcmp(a, b, width) == 0 && memcmp(a + size - width, b + size - width, width) == 0;
}

/// With a size of 0 the pointers may be null.
KEEL_ALWAYS_INLINE bool keel_bytes_equal(const void *a, const void *b, size_t size) {
    if (size >= 4 && size <= 8) {
        return keel_bytes_ends_equal(a, b, size, 4);
    }
    if (size > 8 && size <= 16) {
        return keel_bytes_ends_equal(a, b, size, 8);
    }
    return size == 0 || memcmp(a, b, size) == 0;
}
