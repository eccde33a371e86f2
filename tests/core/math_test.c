#include "support/test.h"

#include <keel/core/math.h>
#include <keel/core/random.h>

#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

static const double SPECIAL[] = {0,   DBL_TRUE_MIN, DBL_MIN, 0.5,    1,       2,        2.5, 3,
                                 710, 746,          0x1p53,  0x1p70, DBL_MAX, INFINITY, NAN};

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double between(KeelRandom *random, double low, double high) {
    return low + (high - low) * keel_random_double(random);
}

// Either sign, with the binary exponent spread evenly over a range.
static double of_size(KeelRandom *random, int lowest, int highest) {
    double magnitude = between(random, 1, 2);
    magnitude = ldexp(magnitude, keel_random_int(random, lowest, highest));
    return keel_random_chance(random, 0.5) ? magnitude : -magnitude;
}

// Within one unit in the last place; zeros and infinities must be exact, with their sign.
static bool is_close(double found, long double truth) {
    double nearest = (double)truth;
    if (isnan(nearest)) {
        return bits_of(found) == bits_of(NAN);
    }
    if (truth == 0 || isinf(nearest)) {
        return bits_of(found) == bits_of(nearest);
    }
    double unit = fmax(ldexp(DBL_EPSILON, nearest == 0 ? -1074 : ilogb(nearest)), DBL_TRUE_MIN);
    return !signbit(found) == !signbit(nearest) && fabsl(found - truth) < unit;
}

static void check(const char *name, double a, double b, double found, long double truth) {
    if (!is_close(found, truth)) {
        fail_msg("%s(%a, %a) gave %a, not %La", name, a, b, found, truth);
    }
}

static void check_all(double a, double b) {
    check("sin", a, 0, keel_math_sin(a), sinl(a));
    check("cos", a, 0, keel_math_cos(a), cosl(a));
    check("exp", a, 0, keel_math_exp(a), expl(a));
    check("log", a, 0, keel_math_log(a), logl(a));
    check("atan2", a, b, keel_math_atan2(a, b), atan2l(a, b));
    check("pow", a, b, keel_math_pow(a, b), powl(a, b));
}

static void check_sizes(int lowest, int highest) {
    KeelRandom random = keel_random_seed(1);
    for (size_t i = test_size(10000, 1000000); i > 0; i--) {
        double a = of_size(&random, lowest, highest);
        check_all(a, of_size(&random, lowest, highest));
    }
}

TEST(results_are_within_one_unit_for_arguments_of_every_size) {
    check_sizes(-3, 3);
    check_sizes(-30, 30);
    check_sizes(-1074, 1023);
    check_sizes(-1074, -1000);
    check_sizes(1000, 1023);
}

TEST(angles_next_to_a_quarter_turn_keep_their_accuracy) {
    for (size_t quarters = 1; quarters < 1U << 21; quarters += test_size(199, 1)) {
        check_all((double)(quarters * M_PI_2l), 1);
    }
    check_all(ldexp(6381956970095103, 797), 1); // The double nearest to any multiple of pi/2.
}

TEST(powers_keep_their_accuracy_up_to_overflow_and_down_to_zero) {
    KeelRandom random = keel_random_seed(2);
    for (size_t i = test_size(20000, 2000000); i > 0; i--) {
        double base = i % 2 ? between(&random, 0.5, 2) : 1 + of_size(&random, -50, -2);
        double logarithm = between(&random, -746, 710);
        check_all(base, logarithm / log(base));
        check_all(logarithm, round(base * 9));
    }
}

TEST(zeros_infinities_and_nan_behave_as_in_c) {
    for (size_t i = 0; i < 2 * KEEL_COUNT(SPECIAL); i++) {
        for (size_t j = 0; j < 2 * KEEL_COUNT(SPECIAL); j++) {
            check_all(i % 2 ? -SPECIAL[i / 2] : SPECIAL[i / 2],
                      j % 2 ? -SPECIAL[j / 2] : SPECIAL[j / 2]);
        }
    }
}

TEST(whole_powers_are_exact) {
    for (int64_t base = 2; base <= 100; base++) {
        int exponent = 1;
        for (int64_t power = base; power < INT64_C(1) << 53; power *= base, exponent++) {
            assert_true(keel_math_pow((double)base, exponent) == (double)power);
        }
        assert_true(keel_math_pow((double)(base * base), 0.5) == (double)base);
    }
}

TEST(errno_is_left_alone) {
    errno = 0;
    assert_true(isinf(keel_math_exp(710)) && isinf(keel_math_log(0)));
    assert_true(isnan(keel_math_sin(INFINITY)) && isnan(keel_math_pow(-1, 0.5)));
    assert_int_equal(errno, 0);
}

// Saves and replays depend on these bits: a change here is a change of format.
TEST(the_bits_are_pinned) {
    KeelRandom random = keel_random_seed(3);
    uint64_t hash = 0;
    for (int i = 0; i < 20000; i++) {
        double a = of_size(&random, -8, i % 8 ? 8 : 1000);
        double b = of_size(&random, -8, 4);
        double results[] = {keel_math_sin(a),      keel_math_cos(a),
                            keel_math_exp(a),      keel_math_log(fabs(a)),
                            keel_math_atan2(a, b), keel_math_pow(fabs(a), b)};
        for (size_t j = 0; j < KEEL_COUNT(results); j++) {
            hash = keel_hash_mix(hash, bits_of(results[j]));
        }
    }
    assert_int_equal(hash, 0xda2c4664de0fe77c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_within_one_unit_for_arguments_of_every_size),
        cmocka_unit_test(angles_next_to_a_quarter_turn_keep_their_accuracy),
        cmocka_unit_test(powers_keep_their_accuracy_up_to_overflow_and_down_to_zero),
        cmocka_unit_test(zeros_infinities_and_nan_behave_as_in_c),
        cmocka_unit_test(whole_powers_are_exact),
        cmocka_unit_test(errno_is_left_alone),
        cmocka_unit_test(the_bits_are_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
