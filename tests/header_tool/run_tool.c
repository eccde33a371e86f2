#include "run_tool.h"

#include <keel/core/platform/path.h>
#include <keel/core/platform/process.h>

Ending run_arguments(const char *folder, const char *const *arguments) {
    static KeelString output;
    keel_string_clear(&output);
    KeelProcessDesc process = {.arguments = arguments,
                               .folder = folder,
                               .output = KEEL_PROCESS_CAPTURE_ALL,
                               .captured = &output};
    Ending ending = {0};
    KeelError error;
    if (!keel_process_run(&process, &ending.code, &error)) {
        fail_msg("%s: %s", arguments[0], error.cause);
    }
    ending.output = keel_string_chars(&output);
    return ending;
}

Ending reflect_file(const char *folder, const char *name) {
    KeelString header = keel_string_format("%s.gen.h", name);
    keel_string_replace(&header, ".h.gen.h", ".gen.h");
    Ending ending = run_in(folder, HEADER_TOOL, "file", name, "--module", "game", "--output", name,
                           "--header", header.chars, "--", INCLUDE_FLAGS);
    keel_string_free(&header);
    return ending;
}

const char *expect_success(Ending ending) {
    if (ending.code != 0) {
        fail_msg("exit code %d:\n%s", ending.code, ending.output);
    }
    return ending.output;
}

bool has_program(const char *name) {
    KeelString path = keel_process_find_program(name);
    bool found = path.length > 0;
    keel_string_free(&path);
    return found;
}

KeelString read_in(const char *folder, const char *name) {
    KeelString path = keel_path_join(folder, name);
    KeelString text = {0};
    assert_true(keel_file_read(path.chars, &text, NULL));
    keel_string_free(&path);
    return text;
}

uint64_t modified_time_in(const char *folder, const char *name) {
    KeelString path = keel_path_join(folder, name);
    uint64_t time = keel_file_modified_time(path.chars);
    keel_string_free(&path);
    assert_int_not_equal(time, 0);
    return time;
}
