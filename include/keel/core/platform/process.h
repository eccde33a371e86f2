/// Other programs, and this process's surroundings. No shell is ever involved.
///
/// Every function here may be called from any thread.
#pragma once

#include <keel/core/error.h>
#include <keel/core/string.h>

KEEL_BEGIN_DECLARATIONS

/// Where a program's output goes.
typedef enum KeelProcessOutput {
    KEEL_PROCESS_INHERIT,     ///< Where this process's goes.
    KEEL_PROCESS_TO_STDERR,   ///< Both streams to this process's standard error.
    KEEL_PROCESS_CAPTURE,     ///< Standard output into `captured`; standard error is inherited.
    KEEL_PROCESS_CAPTURE_ALL, ///< Both streams into `captured`.
    KEEL_PROCESS_BY_LINE,     ///< Both streams to `on_line`, as they come.
} KeelProcessOutput;

/// Is given a line of output without its line break, on the thread that runs the program.
typedef void KeelProcessLineFunction(void *context, const KeelString *line);

/// A program to run.
typedef struct KeelProcessDesc {
    /// The program, then its arguments, then null. A program with no slash is sought on PATH.
    const char *const *arguments;
    const char *folder; ///< Its working folder. Null means this process's.
    KeelProcessOutput output;
    KeelString *captured; ///< Captured output is appended to it.
    KeelProcessLineFunction *on_line;
    void *context; ///< For `on_line`.
} KeelProcessDesc;

/// Runs a program to its end. It fails only if the program cannot be started.
///
/// `exit_code` gets the program's own, or 128 plus the number of the signal that ended it.
KEEL_API bool keel_process_run(const KeelProcessDesc *desc, int *exit_code, KeelError *error);

/// Flushes the C streams and becomes the program in `arguments`. It returns only on failure.
KEEL_API bool keel_process_replace(const char *const *arguments, KeelError *error);

/// The path of the program that `name` would run, for the caller to free; empty if there is none.
KEEL_API KeelString keel_process_find_program(const char *name);

/// The value of an environment variable, or null. It lasts until the environment changes.
KEEL_API const char *keel_environment_get(const char *name);

/// Whether standard error is a terminal, where progress may be redrawn.
KEEL_API bool keel_stderr_is_terminal(void);

/// From now on Ctrl-C or a request to terminate only sets a flag. A repeat ends the process,
/// unless it follows within a tenth of a second.
KEEL_API void keel_interrupt_watch(void);

/// Whether an interrupt has come since the last `keel_interrupt_watch`.
KEEL_API bool keel_interrupt_requested(void);

/// Drops whatever this process writes to standard output from now on.
KEEL_API void keel_process_discard_output(void);

KEEL_END_DECLARATIONS
