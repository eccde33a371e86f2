#include "base64.h"

#include <string.h>

static void encode_group(const unsigned char *bytes, char *to) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    to[0] = digits[bits >> 18];
    to[1] = digits[bits >> 12 & 63];
    to[2] = digits[bits >> 6 & 63];
    to[3] = digits[bits & 63];
}

void base64_append(KeelString *text, const void *bytes, size_t size) {
    size_t start = text->length, whole = size / 3, rest = size % 3;
    keel_string_reserve(text, start + 4 * (whole + 1));
    char *to = text->chars + start;
    for (size_t i = 0; i < whole; i++) {
        encode_group((const unsigned char *)bytes + 3 * i, to + 4 * i);
    }
    text->length = start + 4 * whole;
    text->chars[text->length] = '\0';
    if (rest > 0) {
        unsigned char last[3] = {0};
        char group[4];
        encode_group(memcpy(last, (const char *)bytes + 3 * whole, rest), group);
        memset(group + rest + 1, '=', 3 - rest);
        keel_string_append_bytes(text, group, sizeof group);
    }
}
