/// Reading and writing file descriptors to the end, through interruptions.
#pragma once

#include <keel/core/string.h>

/// Appends all that `descriptor` yields, stopping early once `bytes` is longer than `limit`.
/// Returns 0 or an `errno` value.
int keel_descriptor_read_all(int descriptor, KeelString *bytes, size_t limit);

/// Writes all `size` bytes. Returns 0 or an `errno` value.
int keel_descriptor_write_all(int descriptor, const void *data, size_t size);
