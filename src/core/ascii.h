/// What <ctype.h> does, but for ASCII alone and in every locale.
#pragma once

#include <keel/core/base.h>

KEEL_INLINE bool keel_ascii_is_digit(char character) {
    return character >= '0' && character <= '9';
}

KEEL_INLINE bool keel_ascii_is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

KEEL_INLINE char keel_ascii_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

KEEL_INLINE char keel_ascii_upper(char character) {
    return (char)(character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character);
}
