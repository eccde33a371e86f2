/// Runs CMake and Ninja. Whatever they have to say goes to standard error.
#pragma once

#include <keel/core/error.h>

/// The arguments of a program, ended by null.
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/// Runs a program, and fails unless it exits with 0.
bool build_tool_run(const char *const *arguments, KeelError *error);

/// Has CMake configure the folder `output`. It is quiet unless something is wrong.
bool build_tool_configure(const char *source, const char *output, const char *build_type,
                          KeelError *error);

/// Has Ninja build `target` in `output`, or all with a null one. It is quiet if there is nothing to
/// do.
bool build_tool_compile(const char *output, const char *target, KeelError *error);
