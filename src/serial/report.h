/// Collects the errors of one load, up to `KEEL_MAX_ERRORS`.
#pragma once

#include <keel/serial/read.h>

/// The errors so far. Start with a zeroed one.
typedef struct KeelReport {
    KeelErrors errors;
    /// What is being read, such as `Level` and `main`. Each cause ends with it. Null for nothing.
    const char *subject_kind, *subject;
} KeelReport;

/// Whether there are more errors than can be shown, so that looking for others is pointless.
KEEL_INLINE bool keel_report_is_full(const KeelReport *report) {
    return report->errors.count > KEEL_MAX_ERRORS;
}

/// Adds an error, and returns false.
bool keel_report(KeelReport *report, KeelErrorCode code, KeelPlace place, const char *format, ...)
    KEEL_PRINTF(4, 5);

/// Adds an error that another call has filled, and returns false.
bool keel_report_error(KeelReport *report, const KeelError *error, KeelPlace place);

/// Says that `found` should have been `expected`, such as `a number`. Returns false.
bool keel_report_mismatch(KeelReport *report, const KeelNode *found, const char *expected);

/// Says that `second` repeats `first`; `noun` is what `name` is, as in `key`. Returns false.
bool keel_report_repeat(KeelReport *report, const char *noun, const char *name, KeelPlace first,
                        KeelPlace second);

/// Sorts the errors from position `first` on by file, line and column.
void keel_report_sort(KeelReport *report, size_t first);

/// Moves the errors to `errors`, which may be null, and frees the report.
void keel_report_finish(KeelReport *report, KeelErrors *errors);
