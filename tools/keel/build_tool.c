#include "build_tool.h"

#include <keel/core/platform/process.h>

#include <stdio.h>

static bool run(const KeelProcessDesc *desc, KeelError *error) {
    const char *program = desc->arguments[0];
    int exit_code = 0;
    if (keel_process_run(desc, &exit_code, error)) {
        return exit_code == 0 ||
               keel_fail(error, KEEL_ERROR_INVALID, "the build failed; the cause is above");
    }
    KeelString path = keel_process_find_program(program);
    if (path.length == 0) {
        keel_fail(error, KEEL_ERROR_NOT_FOUND,
                  "%s is not on PATH; building a project needs cmake, ninja and a C compiler",
                  program);
    }
    keel_string_free(&path);
    return false;
}

bool build_tool_run(const char *const *arguments, KeelError *error) {
    return run(&(KeelProcessDesc){.arguments = arguments, .output = KEEL_PROCESS_TO_STDERR}, error);
}

bool build_tool_configure(const char *source, const char *output, const char *build_type,
                          KeelError *error) {
    KeelString type = keel_string_format("-DCMAKE_BUILD_TYPE=%s", build_type);
    KeelString progress = {0}; // CMake keeps its warnings and errors for standard error.
    KeelProcessDesc desc = {
        .arguments = ARGUMENTS("cmake", "-G", "Ninja", "-S", source, "-B", output, type.chars),
        .output = KEEL_PROCESS_CAPTURE,
        .captured = &progress,
    };
    bool configured = run(&desc, error);
    keel_string_free(&progress);
    keel_string_free(&type);
    return configured;
}

static bool is_up_to_date(const char *output, const char *target) {
    KeelString plan = {0};
    KeelProcessDesc desc = {
        .arguments = ARGUMENTS("ninja", "-n", target),
        .folder = output,
        .output = KEEL_PROCESS_CAPTURE_ALL,
        .captured = &plan,
    };
    bool idle = run(&desc, NULL) && keel_string_starts_with(&plan, "ninja: no work to do");
    keel_string_free(&plan);
    return idle;
}

typedef struct NinjaOutput {
    bool command_is_next;
    bool progress_is_shown; ///< The terminal's last line, which the next one replaces.
} NinjaOutput;

static void erase_progress(NinjaOutput *output) {
    if (output->progress_is_shown) {
        fputs("\r\033[K", stderr);
    }
    output->progress_is_shown = false;
}

/// Leaves out Ninja's account of a failed step, whose command line would bury the error.
static void show_line(void *context, const KeelString *line) {
    NinjaOutput *output = context;
    bool is_command = output->command_is_next;
    output->command_is_next = keel_string_starts_with(line, "FAILED: ");
    if (is_command || output->command_is_next ||
        keel_string_starts_with(line, "ninja: build stopped: subcommand")) {
        return;
    }
    erase_progress(output);
    output->progress_is_shown = keel_string_starts_with(line, "[") && keel_stderr_is_terminal();
    fprintf(stderr, output->progress_is_shown ? "%.79s" : "%s\n", keel_string_chars(line));
}

bool build_tool_compile(const char *output, const char *target, KeelError *error) {
    NinjaOutput shown = {0};
    KeelProcessDesc desc = {.arguments = ARGUMENTS("ninja", target),
                            .folder = output,
                            .output = KEEL_PROCESS_BY_LINE,
                            .on_line = show_line,
                            .context = &shown};
    bool built = is_up_to_date(output, target) || run(&desc, error);
    erase_progress(&shown);
    return built;
}
