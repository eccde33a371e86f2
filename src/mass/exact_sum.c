#include <keel/mass/exact_sum.h>

#include <math.h>

#define BASE 0x1p24
#define LIMIT 0x1p72

void keel_exact_sum_add(KeelExactSum *sum, double term) {
    KEEL_REQUIRE(fabs(term) < LIMIT, "keel_exact_sum_add: a KeelExactSum cannot take %g", term);
    // Scaling by a power of two and taking off a whole part both lose nothing.
    double rest = term / LIMIT;
    for (size_t place = KEEL_COUNT(sum->digits); place-- > 0;) {
        rest *= BASE;
        int64_t digit = (int64_t)rest;
        sum->digits[place] += digit;
        rest -= (double)digit;
    }
}

double keel_exact_sum_value(const KeelExactSum *sum) {
    // Carrying first, to the nearest, keeps large digits from cancelling after they are rounded.
    const int64_t base = (int64_t)BASE;
    double value = 0, worth = 1 / LIMIT;
    int64_t carry = 0;
    for (size_t place = 0; place < KEEL_COUNT(sum->digits); place++, worth *= BASE) {
        int64_t digit = sum->digits[place] + carry;
        carry = (digit + (digit < 0 ? -base : base) / 2) / base;
        value += (double)(digit - carry * base) * worth;
    }
    return value + (double)carry * worth;
}
