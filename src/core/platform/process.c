#include <keel/core/platform/process.h>

#include "core/platform/descriptor.h"
#include "core/platform/system_error.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool fail_to_start(KeelError *error, int number, const char *program) {
    if (number == ENOENT && !strchr(program, '/')) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND,
                         "cannot find the program '%s'; install it, or add its folder to PATH",
                         program);
    }
    return keel_fail_system(error, number, program, "cannot start the program");
}

static void redirect(posix_spawn_file_actions_t *actions, KeelProcessOutput output, int capture) {
    if (output != KEEL_PROCESS_INHERIT) {
        int target = output == KEEL_PROCESS_TO_STDERR ? STDERR_FILENO : capture;
        posix_spawn_file_actions_adddup2(actions, target, STDOUT_FILENO);
    }
    if (output == KEEL_PROCESS_CAPTURE_ALL || output == KEEL_PROCESS_BY_LINE) {
        posix_spawn_file_actions_adddup2(actions, capture, STDERR_FILENO);
    }
}

/// Returns 0 or an `errno` value.
static int spawn(const KeelProcessDesc *desc, int capture, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, desc->output, capture);
    if (desc->folder) {
        posix_spawn_file_actions_addchdir_np(&actions, desc->folder);
    }

    // Keel's threads block interrupts, and the child must not inherit that.
    sigset_t no_signals;
    sigemptyset(&no_signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &no_signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    int failure = posix_spawnp(child, desc->arguments[0], &actions, &attributes,
                               (char *const *)desc->arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void pass_on_lines(int descriptor, const KeelProcessDesc *desc) {
    KeelString line = {0};
    char bytes[4096];
    for (ssize_t count; (count = read(descriptor, bytes, sizeof bytes)) != 0;) {
        if (count < 0 && errno != EINTR) {
            break;
        }
        for (ssize_t i = 0; i < count; i++) {
            if (bytes[i] == '\n') {
                desc->on_line(desc->context, &line);
                keel_string_clear(&line);
            } else {
                keel_string_append_char(&line, bytes[i]);
            }
        }
    }
    if (line.length > 0) {
        desc->on_line(desc->context, &line);
    }
    keel_string_free(&line);
}

static int spawn_and_capture(const KeelProcessDesc *desc, pid_t *child) {
    bool by_line = desc->output == KEEL_PROCESS_BY_LINE;
    KEEL_REQUIRE(by_line ? desc->on_line != NULL : desc->captured != NULL,
                 "keel_process_run: KeelProcessDesc.%s is null", by_line ? "on_line" : "captured");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    int failure = spawn(desc, ends[1], child);
    close(ends[1]);
    if (!failure && by_line) {
        pass_on_lines(ends[0], desc);
    } else if (!failure) {
        keel_descriptor_read_all(ends[0], desc->captured, SIZE_MAX);
    }
    close(ends[0]);
    return failure;
}

bool keel_process_run(const KeelProcessDesc *desc, int *exit_code, KeelError *error) {
    KEEL_REQUIRE(desc->arguments && desc->arguments[0],
                 "keel_process_run: KeelProcessDesc.arguments names no program");
    if (desc->folder && !keel_folder_exists(desc->folder)) {
        return keel_fail_at(error, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = desc->folder},
                            "there is no such folder to run '%s' in", desc->arguments[0]);
    }
    // What this process has printed must come before what the child prints.
    fflush(stdout);
    pid_t child = 0;
    bool captures = desc->output != KEEL_PROCESS_INHERIT && desc->output != KEEL_PROCESS_TO_STDERR;
    int failure = captures ? spawn_and_capture(desc, &child) : spawn(desc, -1, &child);
    if (failure) {
        return fail_to_start(error, failure, desc->arguments[0]);
    }
    int status;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return keel_fail_system(error, errno, desc->arguments[0],
                                    "cannot learn how the program ended");
        }
    }
    if (exit_code) {
        *exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return true;
}

bool keel_process_replace(const char *const *arguments, KeelError *error) {
    fflush(NULL);
    execvp(arguments[0], (char *const *)arguments);
    return fail_to_start(error, errno, arguments[0]);
}

static bool is_program(const char *path) {
    return keel_file_exists(path) && access(path, X_OK) == 0;
}

KeelString keel_process_find_program(const char *name) {
    if (strchr(name, '/')) {
        return keel_string(is_program(name) ? name : "");
    }
    const char *variable = getenv("PATH");
    KeelString search_path = keel_string_borrow(variable ? variable : "/bin:/usr/bin");
    KeelStrings folders = keel_string_split(&search_path, ":");
    KeelString path = {0};
    for (size_t i = 0; i < folders.count && path.length == 0; i++) {
        path = keel_path_join(folders.items[i].length ? folders.items[i].chars : ".", name);
        if (!is_program(path.chars)) {
            keel_string_free(&path);
        }
    }
    keel_strings_free(&folders);
    return path;
}

const char *keel_environment_get(const char *name) {
    return getenv(name);
}

bool keel_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

void keel_process_discard_output(void) {
    fflush(stdout);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        close(nowhere);
    }
}
