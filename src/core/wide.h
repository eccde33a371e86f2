/// Numbers of about 106 bits, each the sum of two doubles, for the reproducible functions.
///
/// All of it is +, -, * and /, which IEEE 754 defines to the bit as long as nothing is contracted.
#pragma once

#include <keel/core/base.h>

#include <float.h>

_Static_assert(FLT_EVAL_METHOD == 0, "reproducible results need doubles without excess precision");

/// `high + low`, where `high` is that sum rounded to a double.
typedef struct Wide {
    double high, low;
} Wide;

KEEL_INLINE Wide wide(double value) {
    return (Wide){value, 0};
}

KEEL_INLINE Wide wide_negate(Wide value) {
    return (Wide){-value.high, -value.low};
}

/// The exact sum.
KEEL_INLINE Wide wide_sum(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return (Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/// The exact sum, in half the steps, of two numbers whose order of size is known.
KEEL_INLINE Wide wide_ordered_sum(double larger, double smaller) {
    double sum = larger + smaller;
    return (Wide){sum, smaller - (sum - larger)};
}

/// The first 26 bits. Any two such halves multiply without rounding.
KEEL_INLINE double wide_upper_half(double value) {
    double shifted = value * (0x1p27 + 1);
    return shifted - (shifted - value);
}

/// The exact product of two numbers below 2^996.
KEEL_INLINE Wide wide_product(double a, double b) {
    double a_upper = wide_upper_half(a);
    double b_upper = wide_upper_half(b);
    double a_lower = a - a_upper;
    double b_lower = b - b_upper;
    double product = a * b;
    return (Wide){product, a_upper * b_upper - product + a_upper * b_lower + a_lower * b_upper +
                               a_lower * b_lower};
}

KEEL_INLINE Wide wide_add(Wide a, Wide b) {
    Wide sum = wide_sum(a.high, b.high);
    return wide_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

KEEL_INLINE Wide wide_multiply(Wide a, Wide b) {
    Wide product = wide_product(a.high, b.high);
    return wide_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

KEEL_INLINE Wide wide_divide(Wide a, Wide b) {
    double quotient = a.high / b.high;
    Wide back = wide_product(quotient, b.high);
    double remainder = a.high - back.high - back.low + a.low - quotient * b.low;
    return wide_ordered_sum(quotient, remainder / b.high);
}

/// The nearest whole number, for a value below 2^51.
KEEL_INLINE double nearest_integer(double value) {
    return value + 0x1.8p52 - 0x1.8p52;
}

/// `terms[0] + terms[1] * x + terms[2] * x * x + …`.
KEEL_ALWAYS_INLINE double polynomial(double x, const double *terms, size_t count) {
    double sum = terms[count - 1];
#pragma GCC unroll 16
    for (size_t i = count - 1; i > 0; i--) {
        sum = sum * x + terms[i - 1];
    }
    return sum;
}
