// Sine, cosine and arctangent. Each brings its argument close to 0 and sums a Taylor series there.
#include <keel/core/math.h>

#include "core/wide.h"

#include <math.h>

static const Wide HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// An angle, as whole quarter turns and a rest from about -pi/4 to pi/4.
typedef struct Reduced {
    uint32_t quarters;
    Wide rest;
} Reduced;

static Reduced reduce_ordinary(double angle) {
    // Pi/2 in pieces. The first three have 33 bits, so 20 bits of quarters multiply them exactly.
    static const double pieces[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                    0x1.b839a252049c1p-104};
    double quarters = nearest_integer(angle * (2 / KEEL_PI));
    Wide rest = wide_sum(angle - quarters * pieces[0], -quarters * pieces[1]);
    rest = wide_add(rest, (Wide){-quarters * pieces[2], -quarters * pieces[3]});
    return (Reduced){(uint32_t)quarters, rest};
}

// 64 bits of 2/pi, beginning with the one that is worth 2^-`place`.
static uint64_t two_over_pi_bits(int place) {
    static const uint64_t words[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
        0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
        0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
        0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    int bit = place + 63;
    return (uint64_t)(((__uint128_t)words[bit / 64] << 64 | words[bit / 64 + 1]) >>
                      (64 - bit % 64));
}

// Multiplies by 2/pi in integers, leaving out the leading bits, which only add whole turns.
static KEEL_NO_INLINE Reduced reduce_huge(double angle) {
    int exponent;
    __uint128_t digits = (uint64_t)(frexp(angle, &exponent) * 0x1p53);
    int place = exponent - 53 - 1;
    __uint128_t turn = (digits * two_over_pi_bits(place) << 64) +
                       digits * two_over_pi_bits(place + 64) +
                       (digits * two_over_pi_bits(place + 128) >> 64); // A whole one is 2^128.
    __uint128_t quarters = (turn + ((__uint128_t)1 << 125)) >> 126;
    __int128_t rest = (__int128_t)(turn - (quarters << 126));
    double high = (double)rest;
    Wide fraction = {high * 0x1p-126, (double)(rest - (__int128_t)high) * 0x1p-126};
    return (Reduced){(uint32_t)quarters, wide_multiply(fraction, HALF_PI)};
}

static double sine_near_zero(Wide x) {
    static const double terms[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = x.high * x.high;
    double series = x.high * square * polynomial(square, terms, KEEL_COUNT(terms));
    return x.high + (series + x.low * (1 - square / 2));
}

static double cosine_near_zero(Wide x) {
    static const double terms[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,         -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};
    double square = x.high * x.high;
    double series = square * square * polynomial(square, terms, KEEL_COUNT(terms));
    Wide start = wide_ordered_sum(1, -square / 2);
    return start.high + (start.low + (series - x.high * x.low));
}

// The sine of an angle that is not negative, after some more quarter turns.
static double turned_sine(double angle, uint32_t quarters) {
    Reduced reduced = angle < 0x1p20 ? reduce_ordinary(angle) : reduce_huge(angle);
    quarters += reduced.quarters;
    double value = quarters & 1 ? cosine_near_zero(reduced.rest) : sine_near_zero(reduced.rest);
    return quarters & 2 ? -value : value;
}

double keel_math_sin(double angle) {
    return isfinite(angle) ? turned_sine(fabs(angle), signbit(angle) ? 2 : 0) : NAN;
}

double keel_math_cos(double angle) {
    return isfinite(angle) ? turned_sine(fabs(angle), 1) : NAN;
}

// The arctangent of a slope from 0 to 1: that of the nearest eighth, plus the angle between them.
static Wide arctangent(Wide slope) {
    static const Wide of_eighths[] = {{0, 0},
                                      {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                      {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                      {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                      {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                      {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                      {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                      {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                      {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    static const double terms[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7, 1.0 / 9,
                                   -1.0 / 11, 1.0 / 13, -1.0 / 15};
    double eighths = nearest_integer(slope.high * 8);
    Wide between = wide_divide(wide_add(slope, wide(-eighths / 8)),
                               wide_add(wide(1), wide_multiply(slope, wide(eighths / 8))));
    double square = between.high * between.high;
    between.low += between.high * square * polynomial(square, terms, KEEL_COUNT(terms));
    return wide_add(of_eighths[(int)eighths], between);
}

// The angle of a point with 0 <= y <= x.
static Wide angle_in_first_octant(double y, double x) {
    if (y == 0) {
        return wide(0);
    }
    if (y == x) {
        return arctangent(wide(1)); // Two infinities have no quotient.
    }
    if (y / x < 0x1p-60) {
        return wide(y / x);
    }
    // Keeps the wide products clear of overflow and underflow.
    double scale = x > 0x1p500 ? 0x1p-500 : x < 0x1p-500 ? 0x1p500 : 1;
    return arctangent(wide_divide(wide(y * scale), wide(x * scale)));
}

static Wide quarter_turns_minus(double quarters, Wide angle) {
    return wide_add((Wide){quarters * HALF_PI.high, quarters * HALF_PI.low}, wide_negate(angle));
}

double keel_math_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    Wide angle = fabs(y) <= fabs(x)
                     ? angle_in_first_octant(fabs(y), fabs(x))
                     : quarter_turns_minus(1, angle_in_first_octant(fabs(x), fabs(y)));
    if (signbit(x)) {
        angle = quarter_turns_minus(2, angle);
    }
    return copysign(angle.high, y);
}
