#include <keel/core/number.h>

#include "core/ascii.h"
#include "core/platform/locale.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The number `digits` * 10^`exponent`.
typedef struct Decimal {
    uint64_t digits;
    int64_t exponent;
} Decimal;

// What differs between floats and doubles.
typedef struct Precision {
    bool single;
    uint64_t exact_integers; // Every integer up to this one is exact.
    int exact_powers;        // So is every power of ten up to this one.
    int safe_digits;         // So many digits always survive a trip through a normal number.
    double smallest_normal;
    int bits; // Of the significand.
} Precision;

static const Precision SINGLE = {true,        UINT64_C(1) << FLT_MANT_DIG, 10, FLT_DIG, FLT_MIN,
                                 FLT_MANT_DIG};
static const Precision DOUBLE = {false,       UINT64_C(1) << DBL_MANT_DIG, 22, DBL_DIG, DBL_MIN,
                                 DBL_MANT_DIG};

static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

typedef struct Scanner {
    const char *chars;
    size_t length, position;
    bool overflowed; // Some run of digits did not fit 64 bits.
} Scanner;

static bool take(Scanner *scanner, char wanted) {
    bool found = scanner->position < scanner->length && scanner->chars[scanner->position] == wanted;
    scanner->position += found;
    return found;
}

// Takes an optional sign, and tells whether it was a minus.
static bool take_sign(Scanner *scanner) {
    return !take(scanner, '+') && take(scanner, '-');
}

// Adds a run of digits to the end of `number`, and gives its length.
static size_t take_digits(Scanner *scanner, uint64_t *number) {
    size_t start = scanner->position;
    while (scanner->position < scanner->length &&
           keel_ascii_is_digit(scanner->chars[scanner->position])) {
        uint64_t digit = (uint64_t)(scanner->chars[scanner->position++] - '0');
        scanner->overflowed |= *number > (UINT64_MAX - digit) / 10;
        *number = *number * 10 + digit;
    }
    return scanner->position - start;
}

static bool parse_integer(const char *chars, size_t length, bool *negative, uint64_t *magnitude) {
    Scanner scanner = {.chars = chars, .length = length};
    *negative = take_sign(&scanner);
    *magnitude = 0;
    return take_digits(&scanner, magnitude) > 0 && scanner.position == length &&
           !scanner.overflowed;
}

bool keel_parse_int64(const char *chars, size_t length, int64_t *value) {
    bool negative;
    uint64_t magnitude;
    if (!parse_integer(chars, length, &negative, &magnitude) ||
        magnitude > (uint64_t)INT64_MAX + negative) {
        return false;
    }
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool keel_parse_uint64(const char *chars, size_t length, uint64_t *value) {
    bool negative;
    uint64_t magnitude;
    if (!parse_integer(chars, length, &negative, &magnitude) || (negative && magnitude > 0)) {
        return false;
    }
    *value = magnitude;
    return true;
}

// If the digits and the power of ten are both exact, one operation gives the nearest number.
static bool convert_quickly(Decimal decimal, const Precision *precision, double *value) {
    if (decimal.digits > precision->exact_integers ||
        imaxabs(decimal.exponent) > precision->exact_powers) {
        return false;
    }
    double power = POWERS_OF_TEN[imaxabs(decimal.exponent)];
    double digits = (double)decimal.digits;
    double result = decimal.exponent < 0 ? digits / power : digits * power;
    // Rounding twice is harmless here: a double has more than twice the bits of a float.
    *value = precision->single ? (float)result : result;
    return true;
}

static double convert_text(const char *text, const Precision *precision) {
    return precision->single ? keel_c_locale_read_float(text) : keel_c_locale_read_double(text);
}

static bool parse_real(const char *chars, size_t length, const Precision *precision,
                       double *value) {
    Scanner scanner = {.chars = chars, .length = length};
    Decimal decimal = {0};
    bool negative = take_sign(&scanner);
    size_t whole_digits = take_digits(&scanner, &decimal.digits);
    size_t fraction_digits = take(&scanner, '.') ? take_digits(&scanner, &decimal.digits) : 0;
    uint64_t power = 0;
    if (take(&scanner, 'e') || take(&scanner, 'E')) {
        bool negative_power = take_sign(&scanner);
        if (take_digits(&scanner, &power) == 0) {
            return false;
        }
        scanner.overflowed |= power > UINT32_MAX;
        decimal.exponent = (negative_power ? -1 : 1) * (int64_t)(uint32_t)power;
    }
    if (whole_digits + fraction_digits == 0 || scanner.position != length) {
        return false;
    }
    decimal.exponent -= (int64_t)fraction_digits;

    double result;
    if (!scanner.overflowed && convert_quickly(decimal, precision, &result)) {
        result = negative ? -result : result;
    } else {
        KeelString terminated = keel_string_from(chars, length);
        result = convert_text(terminated.chars, precision);
        keel_string_free(&terminated);
    }
    if (isinf(result)) {
        return false;
    }
    *value = result;
    return true;
}

bool keel_parse_double(const char *chars, size_t length, double *value) {
    return parse_real(chars, length, &DOUBLE, value);
}

bool keel_parse_float(const char *chars, size_t length, float *value) {
    double exact;
    if (!parse_real(chars, length, &SINGLE, &exact)) {
        return false;
    }
    *value = (float)exact;
    return true;
}

static bool reads_back(Decimal decimal, double value, const Precision *precision) {
    double read;
    if (!convert_quickly(decimal, precision, &read)) {
        char text[48];
        snprintf(text, sizeof text, "%" PRIu64 "e%" PRId64, decimal.digits, decimal.exponent);
        read = convert_text(text, precision);
    }
    return read == value;
}

static Decimal rounded_to_digits(double value, int count) {
    char text[48];
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    Decimal decimal = {0};
    const char *cursor = text;
    for (; *cursor != 'e'; cursor++) {
        // This skips the decimal point, however the locale writes it.
        if (keel_ascii_is_digit(*cursor)) {
            decimal.digits = decimal.digits * 10 + (uint64_t)(*cursor - '0');
        }
    }
    decimal.exponent = strtol(cursor + 1, NULL, 10) - (count - 1);
    return decimal;
}

// A fraction of `shift` bits, which must leave room to be multiplied by ten.
__extension__ typedef unsigned __int128 Fraction;

enum {
    MAX_SHIFT = 124
};

// Takes the digits of `quarters` / 2^`shift` until no other number is nearer to them. Its
// neighbours lie four quarters away, or two below a power of two.
static Decimal take_enough_digits(uint64_t quarters, int shift, bool is_power_of_two) {
    const Fraction one = (Fraction)1 << shift;
    Fraction rest = quarters & (one - 1), slack_above = 2, slack_below = is_power_of_two ? 1 : 2;
    Decimal decimal = {(uint64_t)((Fraction)quarters >> shift), 0};
    while (rest >= slack_below && one - rest >= slack_above) {
        rest *= 10;
        slack_above *= 10;
        slack_below *= 10;
        decimal.digits = decimal.digits * 10 + (uint64_t)(rest >> shift);
        decimal.exponent--;
        rest &= one - 1;
    }
    bool is_nearer_above = rest == one / 2 ? decimal.digits % 2 == 1 : rest > one / 2;
    decimal.digits += one - rest < slack_above && (rest >= slack_below || is_nearer_above);
    return decimal;
}

// The fewest digits, perhaps followed by zeros, that read back as `value`, which is not negative.
static Decimal shortest_decimal(double value, const Precision *precision) {
    if (value < (double)precision->exact_integers && value == floor(value)) {
        return (Decimal){(uint64_t)value, 0};
    }
    int binary_exponent;
    double significand = frexp(value, &binary_exponent);
    bool is_power_of_two = significand == 0.5;
    int shift = precision->bits + 2 - binary_exponent;
    if (value < (double)precision->exact_integers && shift <= MAX_SHIFT) {
        uint64_t quarters = (uint64_t)(significand * (double)(4 * precision->exact_integers));
        return take_enough_digits(quarters, shift, is_power_of_two);
    }
    // The very large and the very small are rare, and are left to the C library.
    for (int count = value < precision->smallest_normal ? 1 : precision->safe_digits;; count++) {
        Decimal decimal = rounded_to_digits(value, count);
        if (reads_back(decimal, value, precision)) {
            return decimal;
        }
        // Above a power of two the gaps are twice as wide, so a farther decimal may still do.
        decimal.digits++;
        if (is_power_of_two && reads_back(decimal, value, precision)) {
            return decimal;
        }
    }
}

static void append_decimal(KeelString *string, Decimal decimal) {
    static const char zeros[] = "000000000000000000000";
    while (decimal.digits > 0 && decimal.digits % 10 == 0) {
        decimal.digits /= 10;
        decimal.exponent++;
    }
    char room[24] = {0};
    char *digits = &room[sizeof room - 1];
    int count = 0;
    for (uint64_t left = decimal.digits; left > 0 || count == 0; left /= 10, count++) {
        *--digits = (char)('0' + left % 10);
    }
    int point = count + (int)decimal.exponent; // How many digits stand before the point.
    if (point > 21 || point < -5) {
        keel_string_append_format(string, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1,
                                  point - 1);
    } else if (point <= 0) {
        keel_string_append(string, "0.");
        keel_string_append_bytes(string, zeros, (size_t)-point);
        keel_string_append(string, digits);
    } else if (point < count) {
        keel_string_append_bytes(string, digits, (size_t)point);
        keel_string_append_char(string, '.');
        keel_string_append(string, digits + point);
    } else {
        keel_string_append(string, digits);
        keel_string_append_bytes(string, zeros, (size_t)(point - count));
    }
}

static void append_real(KeelString *string, double value, const Precision *precision) {
    if (isnan(value)) {
        keel_string_append(string, "nan");
        return;
    }
    if (signbit(value)) {
        keel_string_append_char(string, '-');
    }
    if (isinf(value)) {
        keel_string_append(string, "inf");
    } else {
        append_decimal(string, shortest_decimal(fabs(value), precision));
    }
}

void keel_string_append_double(KeelString *string, double value) {
    append_real(string, value, &DOUBLE);
}

void keel_string_append_float(KeelString *string, float value) {
    append_real(string, value, &SINGLE);
}
