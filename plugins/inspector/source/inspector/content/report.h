/// Writes what a catalogue holds into an answer.
#pragma once

#include "content/catalogue.h"

/// Writes `errors`, each with its asset and its path.
void report_errors(KeelJsonWriter *out, Catalogue *catalogue);

/// Writes `files` and `errors`.
void report_files(const Request *request, Catalogue *catalogue);

/// Writes `value`.
void report_value(KeelJsonWriter *out, const Entry *entry);

/// Loads the content, and writes all that is known of one asset.
bool report_asset(Request *request, const char *name, size_t index);

/// What tells one text of an asset from another. The caller frees it.
KeelString report_version(const KeelString *source);
