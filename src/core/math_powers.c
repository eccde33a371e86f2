// Exponentials, logarithms and powers. Each takes out a power of two and sums a series for the
// rest.
#include <keel/core/math.h>

#include "core/wide.h"

#include <math.h>
#include <string.h>

// `count` times the logarithm of 2. The first piece has 42 bits, so its product is exact.
static Wide times_log_of_two(double count) {
    return (Wide){count * 0x1.62e42fefa38p-1, count * 0x1.ef35793c7673p-45};
}

static double two_to_the(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double exponential(Wide x) {
    static const double terms[] = {
        1.0 / 2,         1.0 / 6,          1.0 / 24,         1.0 / 120,     1.0 / 720,
        1.0 / 5040,      1.0 / 40320,      1.0 / 362880,     1.0 / 3628800, 1.0 / 39916800,
        1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200};
    if (fabs(x.high) > 750) {
        return x.high > 0 ? INFINITY : 0;
    }
    int doublings = (int)nearest_integer(x.high * 0x1.71547652b82fep+0); // Divides by log 2.
    Wide rest = wide_add(x, times_log_of_two(-doublings));
    double series = rest.high * rest.high * polynomial(rest.high, terms, KEEL_COUNT(terms));
    Wide start = wide_ordered_sum(1, rest.high);
    double value = start.high + (start.low + rest.low * start.high + series);
    // In two steps, because the whole factor may not fit in a double.
    return value * two_to_the(doublings / 2) * two_to_the(doublings - doublings / 2);
}

// The logarithm of a finite, positive number, to the 66 bits that a large power needs.
static Wide logarithm(double x) {
    static const Wide third = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
    static const Wide fifth = {0x1.999999999999ap-3, -0x1.999999999999ap-57};
    static const double terms[] = {1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15,
                                   1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25};
    int doublings;
    double rest = frexp(x, &doublings);
    if (rest * rest < 0.5) {
        rest *= 2;
        doublings--;
    }
    // log(rest) = 2 (r + r^3 / 3 + r^5 / 5 + …), where r = (rest - 1) / (rest + 1).
    Wide ratio = wide_divide(wide(rest - 1), wide_sum(rest, 1));
    Wide square = wide_multiply(ratio, ratio);
    Wide series = wide(square.high * polynomial(square.high, terms, KEEL_COUNT(terms)));
    series = wide_multiply(square, wide_add(fifth, series));
    series = wide_multiply(square, wide_add(third, series));
    series = wide_add(ratio, wide_multiply(ratio, series));
    return wide_add(times_log_of_two(doublings), (Wide){2 * series.high, 2 * series.low});
}

double keel_math_exp(double x) {
    return isnan(x) ? NAN : exponential(wide(x));
}

double keel_math_log(double x) {
    if (isnan(x) || x < 0) {
        return NAN;
    }
    if (x == 0) {
        return -INFINITY;
    }
    return isinf(x) ? x : logarithm(x).high;
}

// A power of a base that is not negative, to an exponent that is not 0.
static double unsigned_power(double base, double exponent) {
    if (base == 1) {
        return 1;
    }
    if (base == 0 || isinf(base) || fabs(exponent) > 0x1p64) {
        return (base > 1) == (exponent > 0) ? INFINITY : 0;
    }
    return exponential(wide_multiply(logarithm(base), wide(exponent)));
}

double keel_math_pow(double base, double exponent) {
    if (base == 1 || exponent == 0) {
        return 1;
    }
    if (isnan(base) || isnan(exponent)) {
        return NAN;
    }
    if (!signbit(base)) {
        return unsigned_power(base, exponent);
    }
    bool is_whole = exponent == floor(exponent);
    if (!is_whole && base < 0 && isfinite(base)) {
        return NAN;
    }
    bool is_odd = is_whole && exponent / 2 != floor(exponent / 2);
    double magnitude = unsigned_power(-base, exponent);
    return is_odd ? -magnitude : magnitude;
}
