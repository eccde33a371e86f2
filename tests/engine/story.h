/// Records the log, which is how the subsystems of these tests tell what happens to them.
#pragma once

#include "support/test.h"

#include <keel/keel.h>

static KeelString story;

static void add_to_story(void *context, KeelLogLevel level, const char *line) {
    (void)context;
    (void)level;
    keel_string_append_format(&story, "%s%s", story.length > 0 ? " " : "", line);
}

/// Checks what has been logged since the last check.
#define assert_story(expected)                                                                     \
    do {                                                                                           \
        assert_string_equal(keel_string_chars(&story), expected);                                  \
        keel_string_free(&story);                                                                  \
    } while (0)

/// A headless engine, with a story of its own.
static KeelEngine *start(KeelEngineDesc desc) {
    keel_log_set_sink((KeelLogSink){.write = add_to_story});
    keel_string_free(&story);
    desc.headless = true;
    KeelError error;
    KeelEngine *engine = keel_engine_create(&desc, &error);
    if (!engine) {
        fail_msg("%s:%u: %s", error.file, error.line, error.cause);
    }
    return engine;
}
