#include "support/program.h"

#include <keel/core/platform/clock.h>
#include <keel/core/platform/file.h>
#include <keel/serial/json.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *pipeline;

#define run_traced(exit_code, path, ...)                                                           \
    assert_exits(exit_code, KEEL_COMMAND, "run", pipeline, "--headless", "--trace", path,          \
                 __VA_ARGS__)

typedef struct Span {
    const char *name;
    long thread;
    int64_t begin, end; ///< Nanoseconds.
} Span;

/// The last trace that was read.
static KeelDocument *document;
static KEEL_ARRAY(Span) spans;
static const char *thread_names[8];

static int build_pipeline(void **state) {
    (void)state;
    pipeline = test_copy_project(KEEL_SOURCE "/tests/keel/pipeline", "pipeline");
    assert_exits(0, KEEL_COMMAND, "build", pipeline);
    return 0;
}

static const char *text_of(const KeelNode *object, const char *key) {
    const KeelNode *member = keel_node_member(object, key);
    assert_non_null(member);
    return member->text;
}

static int64_t nanoseconds_of(const KeelNode *event, const char *key) {
    return (int64_t)(strtod(text_of(event, key), NULL) * 1000 + 0.25);
}

static void read_trace(const char *path) {
    keel_document_free(document);
    keel_array_clear(&spans);
    memset(thread_names, 0, sizeof thread_names);
    document = keel_json_parse_file(path, NULL);
    assert_non_null(document);
    const KeelNode *events = keel_node_member(keel_document_root(document), "traceEvents");
    for (const KeelNode *event = events->items; event < events->items + events->count; event++) {
        const char *name = text_of(event, "name");
        if (strcmp(name, "process_name") == 0) {
            continue;
        }
        long thread = strtol(text_of(event, "tid"), NULL, 10);
        assert_in_range(thread, 1, KEEL_COUNT(thread_names) - 1);
        if (strcmp(name, "thread_name") == 0) {
            thread_names[thread] = text_of(keel_node_member(event, "args"), "name");
        } else {
            assert_string_equal(text_of(event, "ph"), "X");
            int64_t begin = nanoseconds_of(event, "ts");
            keel_array_add(&spans,
                           (Span){name, thread, begin, begin + nanoseconds_of(event, "dur")});
        }
    }
}

static size_t count_spans(const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < spans.count; i++) {
        count += strcmp(spans.items[i].name, name) == 0;
    }
    return count;
}

static bool holds(const Span *outer, const Span *inner) {
    return outer->begin <= inner->begin && inner->end <= outer->end;
}

TEST(each_frame_phase_pass_and_flush_has_a_span) {
    const char *path = test_write(test_folder(), "a \"long\" é.json", test_format("%99999d", 1));
    run_traced(0, path, "--frames=3", "--threads=1", "--level=few");
    read_trace(path);
    static const char *const names[] = {"frame", "pre_physics", "accelerate + move", "pursue",
                                        "tally", "frame_end",   "Referee",           "commands"};
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        assert_int_equal(count_spans(names[i]), 3);
    }
    assert_int_equal(spans.count, 3 * KEEL_COUNT(names));
    assert_string_equal(thread_names[1], "engine");
    assert_null(thread_names[2]);
}

TEST(threads_are_named_their_spans_nest_and_the_result_is_the_same) {
    const char *path = test_format("%s/trace.json", test_folder());
    assert_string_equal(
        run_traced(0, path, "--frames=10", "--threads=3", "--hash").output,
        assert_exits(0, KEEL_COMMAND, "run", pipeline, "--headless", "--frames=10", "--hash")
            .output);
    read_trace(path);
    assert_int_equal(count_spans("frame"), 10);
    for (const Span *a = spans.items; a < spans.items + spans.count; a++) {
        assert_string_equal(thread_names[a->thread],
                            a->thread == 1 ? "engine" : test_format("worker %ld", a->thread - 1));
        bool is_in_a_frame = false;
        for (const Span *b = spans.items; b < spans.items + spans.count; b++) {
            bool are_apart = a->thread != b->thread || a->end <= b->begin || b->end <= a->begin;
            assert_true(are_apart || holds(a, b) || holds(b, a));
            is_in_a_frame = is_in_a_frame || (strcmp(b->name, "frame") == 0 && holds(b, a));
        }
        assert_true(is_in_a_frame);
    }
}

TEST(spans_reach_the_file_during_the_run_and_an_interrupt_finishes_it) {
    const char *folder = test_folder(), *path = test_write(folder, "trace.json", "");
    Program run =
        test_start(COMMAND(KEEL_COMMAND, "run", pipeline, "--level=few", "--trace", path), "");
    bool is_streaming = false;
    for (int wait = 0; wait < 6000 && !is_streaming; wait++) {
        keel_sleep(0.01);
        is_streaming = strstr(test_read(folder, "trace.json"), "\"frame\"");
    }
    kill(run.id, SIGINT);
    assert_finishes(0, run);
    assert_true(is_streaming);
    read_trace(path);
    assert_true(count_spans("steer") > 0);
}

TEST(a_file_that_cannot_be_written_is_an_error_before_the_first_frame) {
    const char *const cases[][2] = {
        {test_format("%s/absent/trace.json", test_folder()), "No such file or directory"},
        {test_folder(), "Is a directory"},
        {"/dev/full", "No space left on device"},
    };
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        Program run = run_traced(1, cases[i][0], "--frames=1", "--level=few");
        assert_string_equal(run.errors, test_format("%s: error: cannot write the trace: %s\n",
                                                    cases[i][0], cases[i][1]));
        assert_string_equal(run.output, "");
    }
}

TEST(a_write_that_fails_later_is_reported_when_the_game_ends) {
    const char *path = test_format("%s/trace.json", test_folder());
    Program run = assert_exits(1, "sh", "-c", "trap '' XFSZ; ulimit -f 400; exec \"$@\"", "sh",
                               KEEL_COMMAND, "run", pipeline, "--headless", "--level=few",
                               "--frames=2000", "--trace", path);
    assert_string_equal(run.output, "played\n");
    assert_contains(run.errors, "cannot write the trace: File too large");
}

TEST(a_game_that_does_not_start_leaves_the_file_as_it_was) {
    const char *folder = test_folder(), *absent = test_format("%s/new.json", folder);
    run_traced(1, test_write(folder, "old.json", "earlier"), "--level=absent");
    assert_string_equal(test_read(folder, "old.json"), "earlier");
    run_traced(1, absent, "--level=absent");
    assert_false(keel_file_exists(absent));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_phase_pass_and_flush_has_a_span),
        cmocka_unit_test(threads_are_named_their_spans_nest_and_the_result_is_the_same),
        cmocka_unit_test(spans_reach_the_file_during_the_run_and_an_interrupt_finishes_it),
        cmocka_unit_test(a_file_that_cannot_be_written_is_an_error_before_the_first_frame),
        cmocka_unit_test(a_write_that_fails_later_is_reported_when_the_game_ends),
        cmocka_unit_test(a_game_that_does_not_start_leaves_the_file_as_it_was),
    };
    return cmocka_run_group_tests(tests, build_pipeline, NULL);
}
