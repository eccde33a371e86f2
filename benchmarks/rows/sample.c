#include "sample.h"

#include <keel/core/platform/process.h>

#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/keel-bench-XXXXXX";

KeelString sample_run(const char *where, const char *const *arguments) {
    KeelString printed = {0};
    const KeelProcessDesc desc = {arguments, where, KEEL_PROCESS_CAPTURE_ALL, &printed};
    int exit_code = 1;
    KEEL_REQUIRE(keel_process_run(&desc, &exit_code, NULL) && exit_code == 0, "%s failed: %s",
                 arguments[0], keel_string_chars(&printed));
    return printed;
}

static void remove_copies(void) {
    sample_run(NULL, ARGUMENTS("cmake", "-E", "rm", "-rf", folder));
}

KeelString sample_build_a_copy(const char *sample, const char *name) {
    if (strstr(folder, "XXXXXX")) {
        KEEL_REQUIRE(mkdtemp(folder), "cannot make %s", folder);
        atexit(remove_copies);
    }
    KeelString original = keel_string_format("%s/%s", SAMPLES, sample);
    KeelString copy = keel_string_format("%s/%s", folder, name);
    sample_run(NULL, ARGUMENTS("cmake", "-E", "copy_directory", original.chars, copy.chars));
    sample_run(NULL, ARGUMENTS(KEEL_COMMAND, "build", copy.chars));
    return copy;
}
