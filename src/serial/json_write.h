/// What the writer of reflected values needs beside the public calls.
#pragma once

#include <keel/serial/json.h>

/// Starts a value, whose text the caller then appends to `writer->text`.
void keel_json_start_value(KeelJsonWriter *writer);

/// Like `keel_json_write_string`, for a terminated text that may also hold NULs.
void keel_json_write_bytes(KeelJsonWriter *writer, const char *chars, size_t length);
