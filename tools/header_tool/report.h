/// Errors, printed as a compiler prints them. After the first, no file is written.
#pragma once

#include <keel/core/error.h>

/// Prints `file:line:column: error: …` and returns false.
bool report_error(KeelPlace place, const char *format, ...) KEEL_PRINTF(2, 3);

/// Prints an error that a call to Keel gave.
void report_failure(const KeelError *error);

/// Points to a second place that explains the last error.
void report_note(KeelPlace place, const char *note);

bool report_has_errors(void);
