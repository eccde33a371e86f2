#include "support/program.h"

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/// Texts handed out so far, kept reachable so that the leak checker has nothing to say.
static struct KeptText {
    struct KeptText *next;
    char text[];
} * kept_texts;

static char *keep_text(size_t length) {
    struct KeptText *kept = calloc(1, sizeof *kept + length + 1);
    kept->next = kept_texts;
    kept_texts = kept;
    return kept->text;
}

const char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = keep_text(length);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

const char *test_read(const char *folder, const char *name) {
    const char *path = test_format("%s/%s", folder, name);
    struct stat info = {0};
    if (stat(path, &info) != 0) {
        fail_msg("there is no file %s", path);
    }
    char *text = keep_text((size_t)info.st_size);
    int file = open(path, O_RDONLY);
    assert_int_equal(read(file, text, (size_t)info.st_size), info.st_size);
    close(file);
    return text;
}

Program test_start(const char *const *arguments, const char *input) {
    Program program = {.folder = test_folder()};
    const char *streams[] = {test_write(program.folder, "input", input),
                             test_write(program.folder, "output", ""),
                             test_write(program.folder, "errors", "")};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; stream++) {
        posix_spawn_file_actions_addopen(&actions, stream, streams[stream], O_RDWR, 0);
    }
    int cause =
        posix_spawnp(&program.id, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0) {
        fail_msg("cannot run %s: %s", arguments[0], strerror(cause));
    }
    return program;
}

Program test_finish(Program program, int exit_code, const char *file, int line) {
    int status = 0;
    assert_int_equal(waitpid(program.id, &status, 0), program.id);
    program.exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    program.output = test_read(program.folder, "output");
    program.errors = test_read(program.folder, "errors");
    // A sanitizer exits with 1, which would pass for a refusal of bad input.
    if (program.exit_code != exit_code || strstr(program.errors, "SUMMARY: ")) {
        fprintf(stderr, "expected exit code %d, and got %d\noutput:\n%s\nerrors:\n%s\n", exit_code,
                program.exit_code, program.output, program.errors);
        _fail(file, line);
    }
    return program;
}

const char *test_copy_project(const char *project, const char *name) {
    const char *copy = test_format("%s/%s", test_folder(), name);
    assert_int_equal(mkdir(copy, 0777), 0);
    struct dirent **entries = NULL;
    int count = scandir(project, &entries, NULL, NULL);
    assert_true(count > 0);
    for (int index = 0; index < count; index++) {
        const char *entry = entries[index]->d_name;
        if (entry[0] != '.' && strcmp(entry, "build") != 0) {
            assert_exits(0, "cp", "-R", test_format("%s/%s", project, entry), copy);
        }
        free(entries[index]);
    }
    free(entries);
    assert_exits(0, "chmod", "-R", "u+w", copy);
    return copy;
}

size_t test_occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}
