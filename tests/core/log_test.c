#include "core/child.h"

#include <keel/core/log.h>
#include <keel/core/string.h>
#include <keel/core/tasks.h>

#include <string.h>

static KeelString logged;

static void capture(void *context, KeelLogLevel level, const char *line) {
    keel_string_append_format(context, "%d %s\n", (int)level, line);
}

static void assert_logged(const char *expected) {
    assert_string_equal(keel_string_chars(&logged), expected);
    keel_string_free(&logged);
}

TEST(messages_below_the_minimum_are_dropped) {
    keel_log(KEEL_LOG_DEBUG, "hidden");
    keel_log(KEEL_LOG_INFO, "%d agents", 3);
    assert_int_equal(keel_log_set_level(KEEL_LOG_WARNING), KEEL_LOG_INFO);
    keel_log(KEEL_LOG_INFO, "hidden");
    keel_log(KEEL_LOG_WARNING, "slow");
    keel_log_set_level(KEEL_LOG_INFO);
    assert_logged("1 3 agents\n2 warning: slow\n");
}

TEST(an_error_is_logged_with_the_parts_of_its_place_that_are_known) {
    const KeelPlace places[] = {{"a%s.json", 4, 9}, {"a.json", 4, 0}, {"a.json", 0, 0}, {0}};
    for (size_t i = 0; i < KEEL_COUNT(places); i++) {
        KeelError error;
        assert_false(keel_fail_at(&error, KEEL_ERROR_RANGE, places[i], "over %d%%", 100));
        assert_int_equal(error.code, KEEL_ERROR_RANGE);
        keel_error_log(&error);
    }
    assert_logged("3 a%s.json:4:9: error: over 100%\n3 a.json:4: error: over 100%\n"
                  "3 a.json: error: over 100%\n3 error: over 100%\n");
}

TEST(a_long_message_is_logged_whole) {
    keel_log(KEEL_LOG_INFO, "%10000s", "end");
    assert_int_equal(logged.length, 2 + 10000 + 1);
    assert_true(keel_string_ends_with(&logged, " end\n"));
    keel_string_free(&logged);
}

static void log_once(void *context, size_t index, uint32_t worker) {
    (void)context, (void)index, (void)worker;
    keel_log(KEEL_LOG_INFO, "line");
}

TEST(a_sink_needs_no_lock_of_its_own) {
    KeelTasks *tasks = keel_tasks_create(&(KeelTasksDesc){.threads = 4});
    keel_tasks_for(tasks, 5000, log_once, NULL);
    keel_tasks_destroy(tasks);
    assert_int_equal(keel_string_replace(&logged, "1 line\n", ""), 5000);
    assert_logged("");
}

TEST(an_error_can_be_reworded_from_its_own_text) {
    KeelError error;
    keel_fail(&error, KEEL_ERROR_TYPE, "not a number");
    keel_error_locate(&error, (KeelPlace){"level.json", 2, 3});
    keel_fail_at(&error, error.code, (KeelPlace){error.file, 7, 0}, "speed: %s", error.cause);
    assert_string_equal(error.cause, "speed: not a number");
    assert_string_equal(error.file, "level.json");
    assert_int_equal(error.line, 7);
    assert_false(keel_fail(NULL, KEEL_ERROR_IO, "nobody asked"));
}

TEST(a_long_cause_is_cut_between_characters) {
    KeelError error;
    keel_fail(&error, KEEL_ERROR_INVALID, "%1021s€", "");
    assert_int_equal(strlen(error.cause), 1021);
    keel_fail(&error, KEEL_ERROR_INVALID, "%1020s€ and more", "");
    assert_string_equal(error.cause + 1020, "€");
}

static void panic_in_sink(void *context, KeelLogLevel level, const char *line) {
    (void)context, (void)level;
    keel_panic("the sink dislikes '%s'", line);
}

TEST(a_panic_reaches_standard_error_even_from_a_sink) {
    assert_panics("error: 2 is odd", keel_log_set_sink((KeelLogSink){0});
                  KEEL_REQUIRE(logged.length > 0, "%d is odd", 2));
    assert_panics("the sink dislikes 'this'", keel_log_set_sink((KeelLogSink){panic_in_sink, NULL});
                  keel_log(KEEL_LOG_INFO, "this"));
}

int main(void) {
    keel_log_set_sink((KeelLogSink){capture, &logged});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_below_the_minimum_are_dropped),
        cmocka_unit_test(an_error_is_logged_with_the_parts_of_its_place_that_are_known),
        cmocka_unit_test(a_long_message_is_logged_whole),
        cmocka_unit_test(a_sink_needs_no_lock_of_its_own),
        cmocka_unit_test(an_error_can_be_reworded_from_its_own_text),
        cmocka_unit_test(a_long_cause_is_cut_between_characters),
        cmocka_unit_test(a_panic_reaches_standard_error_even_from_a_sink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
