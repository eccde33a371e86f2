/// How the command, and a game that is its own program, end.
#pragma once

enum {
    EXIT_DONE,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE,
};

/// `exit_code`, or a failure if standard output could not be written.
int exit_code_after_flush(int exit_code);
