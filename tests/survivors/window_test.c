// Plays the game as a person does: `keel run --watch`, a real window, real keys and a real mouse.
#include "support/display.h"

#include <keel/core/platform/clock.h>
#include <keel/keel.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define QUICK_BUILD "--debug", "--unity", "on"

static Program game;

static int stop_game(void **state) {
    (void)state;
    if (game.id) {
        kill(game.id, SIGTERM);
    }
    return 0;
}

static void edit(const char *project, const char *file, const char *old, const char *new) {
    KeelString text = keel_string(test_read(project, file));
    assert_int_equal(keel_string_replace(&text, old, new), 1);
    test_write(project, file, text.chars);
    keel_string_free(&text);
}

/// Holds a key for long enough that a frame sees it, however slow the machine.
static void walk(const char *key) {
    test_input("keydown", key, "key", "Escape");
    test_display_focus("Paused");
    test_input("key", "Escape");
    test_display_focus("The Meadow");
    for (int i = 0; i < 2; i++) {
        keel_sleep(0.1);
        test_input("key", "Escape");
        test_display_focus(i == 0 ? "Paused" : "The Meadow");
    }
    test_input("keyup", key);
}

TEST(a_game_keeps_its_window_through_a_reload_and_replays_to_the_same_hash) {
    test_display_start();
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    setenv("KEEL_SAVE_DIR", test_folder(), 1);
    const char *project = test_copy_project(KEEL_SOURCE "/samples/survivors", "survivors");
    edit(project, "content/levels.json", "\"max_mana\": 4", "\"max_mana\": 4000");
    assert_exits(0, KEEL_COMMAND, "build", project, QUICK_BUILD);
    game = test_start(COMMAND(KEEL_COMMAND, "run", project, QUICK_BUILD, "--watch", "--hash",
                              "--set", test_format("Pilot.record=%s/game.json", project)),
                      "");
    const char *window = test_display_focus("Survivors - The Meadow");
    test_input("key", "space");
    walk("d");

    test_input("key", "Escape");
    test_display_focus("Paused");
    edit(project, "source/survivors/front/screen.c", "\"Survivors - ", "\"Reloaded - ");
    assert_string_equal(test_display_focus("Reloaded - Paused"), window);
    test_input("mousemove", "--window", window, "640", "280", "click", "1");
    test_display_focus("Reloaded - The Meadow");
    walk("Up");
    test_input("key", "Escape");
    test_display_focus("Paused");
    test_input("key", "Up", "Return"); // Round to the last entry, which quits.
    const char *hash = assert_finishes(0, game).output;
    game.id = 0;

    const char *recording = test_read(project, "game.json");
    assert_contains(recording, "ORDER_DASH");
    assert_contains(recording, "\"x\":1,\"y\":0");
    assert_contains(recording, "\"x\":0,\"y\":-1");
    assert_contains(hash, "hash ");
    const char *replay = test_format("Pilot.replay=%s/game.json", project);
    for (const char *const *flag = COMMAND("--headless", "--unfused"); *flag; flag++) {
        Program again = assert_exits(0, KEEL_COMMAND, "run", project, QUICK_BUILD, "--hash", *flag,
                                     "--threads", "3", "--set", replay);
        assert_string_equal(again.output, hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_keeps_its_window_through_a_reload_and_replays_to_the_same_hash),
    };
    return cmocka_run_group_tests(tests, NULL, stop_game);
}
