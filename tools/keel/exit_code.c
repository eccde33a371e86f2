#include "exit_code.h"

#include <keel/core/log.h>

#include <stdio.h>

int exit_code_after_flush(int exit_code) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        keel_log(KEEL_LOG_ERROR, "standard output could not be written");
        return EXIT_BAD_INPUT;
    }
    return exit_code;
}
