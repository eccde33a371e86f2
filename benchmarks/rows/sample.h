/// For rows that run the command on a copy of a sample.
#pragma once

#include <keel/core/string.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/// Runs a program, which must succeed, in `where` or else here. Returns what it printed.
KeelString sample_run(const char *where, const char *const *arguments);

/// Copies samples/`sample` to a folder `name` that is removed at exit, builds it, and gives its
/// path.
KeelString sample_build_a_copy(const char *sample, const char *name);
