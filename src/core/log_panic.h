#pragma once

#include <keel/core/base.h>

#include <stdarg.h>

/// Logs an error, and flushes the standard streams, which `abort` does not.
void keel_log_panic(const char *format, va_list arguments) KEEL_PRINTF(1, 0);
