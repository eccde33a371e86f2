#pragma once

#include <keel/core/error.h>

/// Fails with "`action`: what the `errno` value `number` means", at `path`, which may be null.
bool keel_fail_system(KeelError *error, int number, const char *path, const char *action);
