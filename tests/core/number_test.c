#include "support/german_locale.h"
#include "support/test.h"

#include <keel/core/number.h>
#include <keel/core/random.h>

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PARSE(type, text, value) keel_parse_##type(text, strlen(text), value)

static const struct {
    const char *text;
    double value;
} SHORTEST[] = {
    {"0", 0},
    {"-0", -0.0},
    {"1.5", 1.5},
    {"100", 100},
    {"0.30000000000000004", 0.30000000000000004},
    {"-1234567.125", -1234567.125},
    {"0.000001", 1e-6},
    {"1e-7", 1e-7},
    {"100000000000000000000", 1e20},
    {"1e+21", 1e21},
    {"1e+23", 1e23},
    {"5.960464477539063e-8", 0x1p-24},
    {"5e-324", DBL_TRUE_MIN},
    {"2.2250738585072014e-308", DBL_MIN},
    {"1.7976931348623157e+308", DBL_MAX},
};

static void check_known_numbers(void) {
    for (size_t i = 0; i < KEEL_COUNT(SHORTEST); i++) {
        KeelString string = {0};
        keel_string_append_double(&string, SHORTEST[i].value);
        assert_string_equal(string.chars, SHORTEST[i].text);
        keel_string_free(&string);
        double value;
        assert_true(PARSE(double, SHORTEST[i].text, &value));
        assert_memory_equal(&value, &SHORTEST[i].value, sizeof value);
    }
    KeelString string = keel_string_format("%.2f %g ", 1234.5, 0.25);
    keel_string_append_float(&string, 0.1F);
    assert_string_equal(string.chars, "1234.50 0.25 0.1");
    keel_string_free(&string);

    // Just above a tie between floats. Rounding to a double first would land on the tie.
    float single;
    assert_true(PARSE(float, "1.00000005960464477539062500001", &single));
    assert_true(single == 1 + FLT_EPSILON);
    assert_false(PARSE(float, "1,5", &single));
}

TEST(known_numbers_print_shortest_and_read_back) {
    check_known_numbers();
}

TEST(a_german_locale_changes_nothing) {
    if (!test_use_german_locale()) {
        skip();
    }
    check_known_numbers();
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

TEST(integers_are_read_up_to_their_limits_and_no_further) {
    int64_t number = 0;
    uint64_t natural = 0;
    assert_true(PARSE(int64, "+9223372036854775807", &number) && number == INT64_MAX);
    assert_true(PARSE(int64, "-9223372036854775808", &number));
    assert_true(PARSE(uint64, "0018446744073709551615", &natural));
    assert_false(PARSE(int64, "9223372036854775808", &number));
    assert_false(PARSE(int64, "-9223372036854775809", &number));
    assert_false(PARSE(int64, "1.0", &number));
    assert_false(PARSE(uint64, "18446744073709551616", &natural));
    assert_false(PARSE(uint64, "-1", &natural));
    assert_true(number == INT64_MIN && natural == UINT64_MAX);
    assert_true(keel_parse_int64("123", 2, &number) && number == 12);
}

TEST(what_is_not_one_number_is_refused_and_changes_nothing) {
    const char *bad[] = {"",
                         "-",
                         ".",
                         "+-1",
                         " 1",
                         "1 ",
                         "1e",
                         "e1",
                         "1e+",
                         "1,5",
                         "0x10",
                         "inf",
                         "nan",
                         "1f",
                         "1.2.3",
                         "1e309",
                         "1e99999999999999999999"};
    for (size_t i = 0; i < KEEL_COUNT(bad); i++) {
        int64_t whole = 7;
        double real = 7;
        assert_false(PARSE(int64, bad[i], &whole) || PARSE(double, bad[i], &real));
        assert_true(whole == 7 && real == 7);
    }
    float single;
    assert_false(PARSE(float, "3.5e38", &single));
}

TEST(what_is_not_finite_prints_as_a_word) {
    KeelString string = {0};
    keel_string_append_double(&string, INFINITY);
    keel_string_append_float(&string, -INFINITY);
    keel_string_append_double(&string, -NAN);
    assert_string_equal(string.chars, "inf-infnan");
    keel_string_free(&string);
}

TEST(decimals_are_read_as_the_c_library_reads_them) {
    KeelRandom random = keel_random_seed(1);
    for (size_t i = test_size(30000, 3000000); i > 0; i--) {
        char text[64];
        uint32_t whole = keel_random_uint32(&random) >> i % 32;
        unsigned long long fraction = keel_random_uint64(&random) >> (63 - i % 61);
        snprintf(text, sizeof text, "%.0u.%llue%d", whole, fraction,
                 keel_random_int(&random, -50, 25));
        double real;
        float single;
        assert_true(PARSE(double, text, &real) && real == strtod(text, NULL));
        assert_true(PARSE(float, text, &single) && single == strtof(text, NULL));
    }
}

static int significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        zeros += *text == '0' && count > 0;
        if (*text >= '1' && *text <= '9') {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

static double read_back(const char *text, bool single) {
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static void check_shortest(double value, bool single) {
    KeelString string = {0};
    if (single) {
        keel_string_append_float(&string, (float)value);
    } else {
        keel_string_append_double(&string, value);
    }
    assert_true(read_back(string.chars, single) == value);
    int digits = significant_digits(string.chars);
    if (digits > 1) {
        char shorter[48];
        snprintf(shorter, sizeof shorter, "%.*e", (digits - 2) % 32, value);
        assert_true(read_back(shorter, single) != value);
    }
    keel_string_free(&string);
}

TEST(any_number_reads_back_exactly_and_would_not_with_a_digit_less) {
    KeelRandom random = keel_random_seed(2);
    for (size_t i = test_size(10000, 2000000); i > 0; i--) {
        double digits = i % 4 ? 1 + keel_random_float(&random) + 1e-9 * (double)(i % 97) : 1;
        check_shortest(ldexp(digits, keel_random_int(&random, -1074, 1022)), false);
        check_shortest((float)ldexp(digits, keel_random_int(&random, -149, 126)), true);
        check_shortest(ldexp(digits, keel_random_int(&random, -80, 60)), false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_numbers_print_shortest_and_read_back),
        cmocka_unit_test(a_german_locale_changes_nothing),
        cmocka_unit_test(integers_are_read_up_to_their_limits_and_no_further),
        cmocka_unit_test(what_is_not_one_number_is_refused_and_changes_nothing),
        cmocka_unit_test(what_is_not_finite_prints_as_a_word),
        cmocka_unit_test(decimals_are_read_as_the_c_library_reads_them),
        cmocka_unit_test(any_number_reads_back_exactly_and_would_not_with_a_digit_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
