/// Sums of real numbers that come out the same in any order, which sums of floats do not.
#pragma once

#include <keel/reflect/markers.h>
#include <keel/reflect/type.h>

KEEL_BEGIN_DECLARATIONS

/// Zeroed, it is 0. It has no lock. Adding two of them digit by digit gives the sum of both.
KEEL_STRUCT()
typedef struct KeelExactSum {
    /// In base 2^24, the least first and worth 2^-72 each. Nothing is carried, so they hold 2^39
    /// terms.
    int64_t digits[6];
} KeelExactSum;

/// Adds a term, without what it has below 2^-72. One that is not below 2^72 in size panics.
KEEL_API void keel_exact_sum_add(KeelExactSum *sum, double term);

/// The sum, to within the last place of a double.
KEEL_API double keel_exact_sum_value(const KeelExactSum *sum);

KEEL_END_DECLARATIONS

#include <keel/mass/exact_sum.gen.h>
