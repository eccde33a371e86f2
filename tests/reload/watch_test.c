// One copy of hello runs under --watch for all the tests, which edit it in turn.
#include "support/program.h"

#include <keel/core/platform/clock.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *hello;
static Program game;

/// How much of each stream earlier waits have passed.
static size_t output_seen, errors_seen;

static void await(const char *stream, size_t *seen, const char *part) {
    for (double deadline = keel_clock_seconds() + 120;; keel_sleep(0.02)) {
        const char *text = test_read(game.folder, stream), *found = strstr(text + *seen, part);
        if (found) {
            *seen = (size_t)(found - text) + strlen(part);
            return;
        }
        if (keel_clock_seconds() > deadline || waitpid(game.id, NULL, WNOHANG) != 0) {
            fail_msg("\"%s\" never came:\n%s", part, test_read(game.folder, "errors"));
        }
    }
}

static void await_output(const char *part) {
    await("output", &output_seen, part);
}

static void await_errors(const char *part) {
    await("errors", &errors_seen, part);
}

/// Saves as an editor does: to another file, which then takes the name.
static void edit(const char *name, const char *old, const char *replacement) {
    const char *text = test_read(hello, name), *found = strstr(text, old);
    assert_non_null(found);
    const char *saved = test_write(
        hello, test_format("%s~", name),
        test_format("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)));
    assert_int_equal(rename(saved, test_format("%s/%s", hello, name)), 0);
}

/// A processor that prints a line about the volcano and the dead, ten times a second.
#define PROBE(format, ...)                                                                         \
    "#include \"game.h\"\n#include <stdio.h>\n"                                                    \
    "KEEL_PROCESSOR(serial, with = Dead)\n"                                                        \
    "static void probe(const Health *health, const Volcano *volcano, const KeelFrame *frame) {\n"  \
    "    static uint64_t due;\n"                                                                   \
    "    if (frame->number >= due) {\n"                                                            \
    "        due = frame->number + 6;\n"                                                           \
    "        printf(\"" format "\\n\", " #__VA_ARGS__ ");\n"                                       \
    "    }\n}\n"

static int start(void **state) {
    (void)state;
    hello = test_copy_project(KEEL_SOURCE "/samples/hello", "hello world");
    // The walkers stand still, so that the number of victims does not depend on the time taken.
    edit("content/main.json", "\"x\": 1 }", "\"x\": 0 }");
    test_write(hello, "source/game/probe.c",
               PROBE("%d victims at %g", volcano->victims, health->value));
    game = test_start(
        COMMAND(KEEL_COMMAND, "run", hello, "--headless", "--watch", "--set", "Volcano.damage=30"),
        "");
    await_output("300 victims at -20\n");
    return 0;
}

static int stop(void **state) {
    (void)state;
    if (game.id > 0) {
        kill(game.id, SIGTERM);
        waitpid(game.id, NULL, 0);
    }
    return 0;
}

TEST(fields_added_to_the_middle_get_defaults_and_old_values_stay) {
    edit("source/game/game.h", "    /// Hit points left.",
         "    KEEL_PROPERTY(default = 7)\n    double armour;\n    /// Hit points left.");
    edit("source/game/game.h", "    int32_t victims;",
         "    KEEL_PROPERTY(default = 9)\n    int64_t heat;\n    int32_t victims;");
    await_errors("reloaded game in ");
    test_write(hello, "source/game/probe.c",
               PROBE("%d victims at %g, armour %g, heat %d, damage %g", volcano->victims,
                     health->value, health->armour, (int)volcano->heat, volcano->damage));
    await_output("300 victims at -20, armour 7, heat 9, damage 30\n");
}

TEST(a_compile_error_leaves_the_old_code_running) {
    edit("source/game/game.c", "volcano->victims++;", "volcano->victims++ oops;");
    await_errors("game.c:");
    await_errors("the old code goes on");
    output_seen = strlen(test_read(game.folder, "output"));
    await_output("armour 7");
    edit("source/game/game.c", " oops", "");
    await_errors("reloaded game in ");
}

TEST(a_truncated_library_leaves_the_old_code_running) {
    FILE *library = fopen(test_format("%s/build/release/lib/keel_module_game.so", hello), "r+");
    assert_int_equal(ftruncate(fileno(library), 5000), 0);
    fclose(library);
    await_errors("cut off");
    output_seen = strlen(test_read(game.folder, "output"));
    await_output("armour 7");
}

TEST(new_and_removed_files_are_built) {
    const char *path = test_write(hello, "source/game/extra/greeting.c",
                                  "#include \"game.h\"\n#include <stdio.h>\n"
                                  "KEEL_STARTUP()\nstatic void hail(void) { puts(\"hail\"); }\n"
                                  "KEEL_SHUTDOWN()\nstatic void bye(void) { puts(\"bye\"); }\n");
    await_output("hail\n");
    await_errors("reloaded game in ");
    assert_int_equal(remove(path), 0);
    await_output("bye\n");
    await_errors("reloaded game in ");
}

TEST(saved_content_reloads_and_bad_content_is_refused) {
    edit("content/main.json", "\"count\": 700", "\"cuont\": 700");
    await_errors("main.json:");
    await_errors("the old code and content go on");
    edit("content/main.json", "cuont", "count");
    await_errors("reloaded content in ");
}

TEST(the_game_ends_as_it_would_have) {
    kill(game.id, SIGINT);
    Program ended = assert_finishes(0, game);
    game.id = 0;
    assert_contains(ended.output + output_seen, "300 victims\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_added_to_the_middle_get_defaults_and_old_values_stay),
        cmocka_unit_test(a_compile_error_leaves_the_old_code_running),
        cmocka_unit_test(a_truncated_library_leaves_the_old_code_running),
        cmocka_unit_test(new_and_removed_files_are_built),
        cmocka_unit_test(saved_content_reloads_and_bad_content_is_refused),
        cmocka_unit_test(the_game_ends_as_it_would_have),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
