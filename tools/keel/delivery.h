/// Puts files into a folder that may hold other people's.
///
/// A receipt in the folder lists what was delivered, with a hash of each file. Only a file that
/// still matches it is ever replaced or removed.
#pragma once

#include <keel/core/error.h>

/// Copies a file, and makes the folders that it needs.
bool delivery_copy(const char *from, const char *to, KeelError *error);

/// Copies the files of `source` to `destination`, and removes those of the last delivery that
/// `source` lacks. If another's file is in the way, it changes nothing.
bool delivery_make(const char *source, const char *destination, KeelError *error);
