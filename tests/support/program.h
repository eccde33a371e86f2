/// Runs other programs from a test, with no shell between.
#pragma once

#include "support/test.h"

#include <sys/types.h>

/// A program that runs or has run. Its texts last until the test program exits.
typedef struct Program {
    pid_t id;
    const char *folder; ///< Holds the files "output" and "errors" as they grow.
    int exit_code;      ///< 128 plus the signal, if one ended it.
    const char *output, *errors;
} Program;

/// A program and its arguments.
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

/// Runs a program to its end, and fails, showing what it printed, unless it exits with `exit_code`.
#define assert_exits(exit_code, ...)                                                               \
    test_finish(test_start(COMMAND(__VA_ARGS__), ""), exit_code, __FILE__, __LINE__)

/// Like `assert_exits`, for a program from `test_start`.
#define assert_finishes(exit_code, program) test_finish(program, exit_code, __FILE__, __LINE__)

/// Starts a program that reads `input`.
Program test_start(const char *const *arguments, const char *input);

/// Text formatted as by `printf`. It lasts until exit.
const char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// How often `part` stands in `text`.
size_t test_occurrences(const char *text, const char *part);

/// The contents of `folder/name`. They last until exit.
const char *test_read(const char *folder, const char *name);

/// Copies a project, without its `build/`, to `name` in a new folder. Gives the copy's path.
const char *test_copy_project(const char *project, const char *name);

Program test_finish(Program program, int exit_code, const char *file, int line);
