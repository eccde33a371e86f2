/// Runs the header tool and compilers on files in a test's folder.
#pragma once

#include "support/test.h"

#include <keel/core/platform/file.h>

/// How a program ended, and all that it printed. The text lasts until the next run.
typedef struct Ending {
    int code;
    const char *output;
} Ending;

/// Runs a program in `folder`.
#define run_in(folder, ...) run_arguments(folder, (const char *const[]){__VA_ARGS__, NULL})

/// The flags with which Keel's headers and a test's generated ones are found.
#define INCLUDE_FLAGS ("-I" KEEL_SOURCE "/include"), ("-I" KEEL_BINARY "/include"), "-I."

Ending run_arguments(const char *folder, const char *const *arguments);

/// Runs the tool on `folder/name` as part of the module `game`. Its output goes beside the file.
Ending reflect_file(const char *folder, const char *name);

/// Fails, and shows the output, unless the program succeeded. Gives the output.
const char *expect_success(Ending ending);

/// Whether a program is installed.
bool has_program(const char *name);

/// The text of `folder/name`, which the caller frees.
KeelString read_in(const char *folder, const char *name);

uint64_t modified_time_in(const char *folder, const char *name);
