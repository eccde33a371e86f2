#include "core/platform/locale.h"

#include <keel/core/error.h>
#include <keel/core/platform/locale.h>

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static locale_t the_c_locale;

static void make_c_locale(void) {
    the_c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    KEEL_REQUIRE(the_c_locale, "the C library cannot make the C locale");
}

static locale_t c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return the_c_locale;
}

KeelLocale *keel_locale_suspend(void) {
    return (KeelLocale *)uselocale(c_locale());
}

void keel_locale_resume(KeelLocale *locale) {
    uselocale((locale_t)locale);
}

int keel_c_locale_format(char *buffer, size_t size, const char *format, va_list arguments) {
    locale_t previous = uselocale(c_locale());
    int length = vsnprintf(buffer, size, format, arguments);
    uselocale(previous);
    return length;
}

double keel_c_locale_read_double(const char *text) {
    return strtod_l(text, NULL, c_locale());
}

float keel_c_locale_read_float(const char *text) {
    return strtof_l(text, NULL, c_locale());
}
