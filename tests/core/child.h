/// Runs code in a process of its own, for what can be done only once or cannot be undone.
#pragma once

#include "support/test.h"

#include <keel/core/error.h>

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/// The assertion for code in a child, from which cmocka's own would run the remaining tests.
#define CHECK(condition) KEEL_REQUIRE(condition, "%s:%d: %s", __FILE__, __LINE__, #condition)

/// The child's exit code, which is 0 if `function` returns, or 128 plus the signal that ended it.
KEEL_INLINE int run_in_child(void (*function)(void)) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        function();
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
