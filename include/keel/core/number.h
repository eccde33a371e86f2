/// Numbers to and from text, the same in every locale and on any thread.
///
/// A parser reads exactly `length` bytes, which need no NUL. They must be one decimal number with
/// an optional sign and no white space. Otherwise, or if the number does not fit, it returns false
/// and leaves `value` alone.
#pragma once

#include <keel/core/string.h>

KEEL_BEGIN_DECLARATIONS

/// Reads a whole number, such as `-12`.
KEEL_API bool keel_parse_int64(const char *chars, size_t length, int64_t *value);
/// Reads a whole number that is not negative.
KEEL_API bool keel_parse_uint64(const char *chars, size_t length, uint64_t *value);
/// Reads the double nearest to a number such as `3`, `-1.5`, `.5` or `2e-3`. The words `inf` and
/// `nan` are not numbers, and one too small to hold becomes 0.
KEEL_API bool keel_parse_double(const char *chars, size_t length, double *value);
/// Like `keel_parse_double`, but rounds once, straight to a float.
KEEL_API bool keel_parse_float(const char *chars, size_t length, float *value);

/// Appends the fewest digits that read back as exactly `value`: `0.1`, `100`, `-0`, `1e+21`. What
/// is not finite gives `inf`, `-inf` or `nan`.
KEEL_API void keel_string_append_double(KeelString *string, double value);
/// Like `keel_string_append_double`, for reading back as a float.
KEEL_API void keel_string_append_float(KeelString *string, float value);

KEEL_END_DECLARATIONS
