#include "debugger.h"

#include "installation.h"

#include <keel/core/platform/path.h>
#include <keel/core/platform/process.h>

bool debugger_start(const Options *options, KeelError *error) {
    KeelString gdb = keel_process_find_program("gdb");
    if (gdb.length == 0) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND, "--debugger needs gdb, which is not on PATH");
    }
    KeelString printers = installation_path(INSTALLED_GDB_PRINTERS);
    KeelString command = keel_path_of_executable();
    const char *start[] = {
        gdb.chars,
        "-quiet",
        "-x",
        printers.chars,
        // The game's code is in libraries that are loaded only once it runs.
        "-ex",
        "set breakpoint pending on",
        "-ex",
        "set print inferior-events off",
        "--args",
        command.chars,
        "run",
    };
    Words arguments = {0};
    keel_array_append(&arguments, start, KEEL_COUNT(start));
    keel_array_append(&arguments, options->without_debugger.items, options->without_debugger.count);
    keel_array_add(&arguments, NULL);
    keel_process_replace(arguments.items, error);
    keel_array_free(&arguments);
    keel_string_free(&command);
    keel_string_free(&printers);
    keel_string_free(&gdb);
    return false;
}
