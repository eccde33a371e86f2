/// The smallest parts of the binary files: fixed numbers, short numbers and texts.
#pragma once

#include <keel/core/string.h>

/// Bytes that are being read. Once it has `failed`, it gives zeros.
typedef struct KeelByteCursor {
    const char *next, *end;
    bool failed;
} KeelByteCursor;

/// Appends the lowest `size` bytes, lowest first.
KEEL_INLINE void keel_put_fixed(KeelString *bytes, uint64_t value, size_t size) {
    if (KEEL_UNLIKELY(bytes->capacity <= bytes->length + sizeof value)) {
        keel_string_reserve(bytes, 2 * bytes->length + sizeof value);
    }
    // All eight, which the compiler makes one store.
    char *end = bytes->chars + bytes->length;
    for (size_t i = 0; i < sizeof value; i++) {
        end[i] = (char)(value >> (8 * i));
    }
    end[size] = '\0';
    bytes->length += size;
}

/// Appends seven bits a byte, lowest first; the top bit says that more follow.
KEEL_INLINE void keel_put_number(KeelString *bytes, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        keel_string_append_char(bytes, (char)(value | 0x80));
    }
    keel_string_append_char(bytes, (char)value);
}

/// Appends 0, -1, 1, -2 as the numbers 0, 1, 2, 3.
KEEL_INLINE void keel_put_signed(KeelString *bytes, int64_t value) {
    keel_put_number(bytes, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
}

/// Appends the length, the bytes and a NUL.
KEEL_INLINE void keel_put_text(KeelString *bytes, KeelString text) {
    keel_put_number(bytes, text.length);
    keel_string_append_bytes(bytes, keel_string_chars(&text), text.length);
    keel_string_append_char(bytes, '\0');
}

/// Marks the bytes as malformed, and returns 0.
KEEL_INLINE uint64_t keel_cursor_fail(KeelByteCursor *cursor) {
    cursor->next = cursor->end;
    cursor->failed = true;
    return 0;
}

KEEL_INLINE uint64_t keel_take_fixed(KeelByteCursor *cursor, size_t size) {
    if ((size_t)(cursor->end - cursor->next) < size) {
        return keel_cursor_fail(cursor);
    }
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)(uint8_t)*cursor->next++ << (8 * i);
    }
    return value;
}

KEEL_INLINE uint64_t keel_take_number(KeelByteCursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->next < cursor->end; shift += 7) {
        uint8_t byte = (uint8_t)*cursor->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    return keel_cursor_fail(cursor);
}

KEEL_INLINE int64_t keel_take_signed(KeelByteCursor *cursor) {
    uint64_t number = keel_take_number(cursor);
    return (int64_t)((number >> 1) ^ (0 - (number & 1)));
}

/// A number of things that follow, each of at least one byte.
KEEL_INLINE size_t keel_take_count(KeelByteCursor *cursor) {
    uint64_t count = keel_take_number(cursor);
    return count <= (uint64_t)(cursor->end - cursor->next) ? count : keel_cursor_fail(cursor);
}

/// A text, which borrows from the bytes.
KEEL_INLINE KeelString keel_take_text(KeelByteCursor *cursor) {
    size_t length = keel_take_count(cursor);
    if (cursor->next + length == cursor->end || cursor->next[length] != '\0') {
        keel_cursor_fail(cursor);
        return keel_string_borrow("");
    }
    KeelString text = {(char *)cursor->next, length, 0};
    cursor->next += length + 1;
    return text;
}
