/// The C library's number conversions, held to the C locale whatever the process has chosen.
#pragma once

#include <keel/core/base.h>

#include <stdarg.h>

/// `vsnprintf` in the C locale.
int keel_c_locale_format(char *buffer, size_t size, const char *format, va_list arguments)
    KEEL_PRINTF(3, 0);

/// `strtod` in the C locale.
double keel_c_locale_read_double(const char *text);

/// `strtof` in the C locale.
float keel_c_locale_read_float(const char *text);
