// With SDL's drivers that need no devices. window_test.c has real ones.
#include "game.h"

#include <keel/core/platform/clock.h>
#include <keel/core/platform/file.h>

#include <front.h>
#include <stb_image.h>

static void press(KeelEngine *engine, SDL_Scancode key) {
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = key}});
    keel_engine_tick(engine, 1.0 / 60);
}

static const char *title_of(KeelEngine *engine) {
    return SDL_GetWindowTitle(keel_engine_subsystem(engine, Screen)->window);
}

static uint32_t colour_in_the_middle(KeelEngine *engine) {
    const char *path = test_format("%s/photo.png", test_folder());
    keel_string_set(&keel_engine_subsystem(engine, Screen)->photo, path);
    press(engine, SDL_SCANCODE_F12);
    int width, height, channels;
    uint8_t *pixels = stbi_load(path, &width, &height, &channels, 3);
    assert_non_null(pixels);
    const uint8_t *middle = pixels + 3 * (height / 2 * width + width / 2);
    uint32_t colour = (uint32_t)(middle[0] << 16 | middle[1] << 8 | middle[2]);
    stbi_image_free(pixels);
    return colour;
}

TEST(whoever_stands_further_down_is_drawn_in_front) {
    KeelEngine *engine = calm(start(0));
    hero_of(engine)->since_dash = 0.3F; // No bite, and so no flash.
    KeelEntity ogre = put(engine, "ogre", 0, -2.5F);
    assert_int_equal(colour_in_the_middle(engine), 0xF5BE94); // The hero's face.
    keel_entity_set(keel_engine_world(engine), ogre, Body, .at = {0, 3.5F});
    assert_int_equal(colour_in_the_middle(engine), 0xF0504E);
    keel_engine_destroy(engine);
}

TEST(the_game_waits_for_the_choice_of_an_upgrade) {
    KeelEngine *engine = calm(start(0));
    put(engine, "amber", 0, 0);
    keel_engine_tick(engine, 0.1);
    uint64_t frames = keel_engine_frame_count(engine);
    keel_engine_tick(engine, 0.1);
    assert_string_equal(title_of(engine), "Survivors - Level up");
    const char *second = keel_item_id(hero_of(engine)->offers.items[1]);
    press(engine, SDL_SCANCODE_DOWN);
    press(engine, SDL_SCANCODE_RETURN);
    assert_int_equal(keel_engine_frame_count(engine), frames);
    keel_engine_tick(engine, 1.0 / 60);
    assert_int_equal(rank_of(engine, second), 1);
    assert_string_equal(title_of(engine), "Survivors - The Meadow");
    keel_engine_destroy(engine);
}

TEST(dawn_leads_to_the_second_night_and_death_to_another_try) {
    KeelEngine *engine = start(0);
    night_of(engine)->elapsed = night_of(engine)->seconds;
    run(engine, 2);
    assert_string_equal(title_of(engine), "Survivors - Dawn");
    press(engine, SDL_SCANCODE_RETURN);
    run(engine, 1);
    assert_string_equal(title_of(engine), "Survivors - The Graveyard");
    hero_of(engine)->vitals.health = 0;
    run(engine, 2);
    assert_string_equal(title_of(engine), "Survivors - The horde has you");
    press(engine, SDL_SCANCODE_1);
    run(engine, 1);
    assert_string_equal(title_of(engine), "Survivors - The Graveyard");
    assert_true(hero_of(engine)->vitals.health == 100);
    assert_int_equal(rank_of(engine, "wand"), 1);
    keel_engine_destroy(engine);
}

/// Opens the pause menu, then its entry `page`.
static void open_slots(KeelEngine *engine, SDL_Scancode page, const char *title) {
    press(engine, SDL_SCANCODE_ESCAPE);
    press(engine, page);
    assert_string_equal(title_of(engine), title);
}

static const char *note_of_slot(KeelEngine *engine, int slot) {
    keel_engine_tick(engine, 0);
    return keel_world_subsystem(keel_engine_world(engine), Menu)->entries[slot - 1].detail;
}

/// Two seconds with no keys held. Drawing is slow, so they pass in one tick.
static uint64_t hash_after_playing_on(KeelEngine *engine) {
    for (int i = 0; i < 2 && keel_engine_is_paused(engine); i++) {
        SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .keysym.scancode = SDL_SCANCODE_ESCAPE}});
        keel_engine_tick(engine, 0);
    }
    uint64_t frame = keel_engine_frame_count(engine);
    keel_engine_tick(engine, 2);
    assert_int_equal(keel_engine_frame_count(engine), frame + 120);
    return keel_world_hash(keel_engine_world(engine));
}

TEST(a_slot_shows_its_header_and_goes_on_in_another_run_as_if_never_stopped) {
    KeelEngine *engine = start(.level = "graveyard", .max_frames_per_tick = 120);
    night_of(engine)->near = 60;
    keel_engine_tick(engine, 2);
    assert_true(hero_of(engine)->kills > 0);
    open_slots(engine, SDL_SCANCODE_2, "Survivors - Save");
    assert_string_equal(note_of_slot(engine, 2), "Empty");
    press(engine, SDL_SCANCODE_2);
    keel_game_finish_saves(engine);
    const char *note = test_format("%s", note_of_slot(engine, 2));
    assert_contains(note, "The Graveyard, level 14, 17");
    uint64_t hash = hash_after_playing_on(engine);
    keel_engine_destroy(engine);

    engine = start(.max_frames_per_tick = 120);
    open_slots(engine, SDL_SCANCODE_3, "Survivors - Load");
    assert_string_equal(note_of_slot(engine, 2), note);
    press(engine, SDL_SCANCODE_2);
    keel_engine_tick(engine, 0);
    assert_string_equal(title_of(engine), "Survivors - Paused");
    assert_int_equal(hash_after_playing_on(engine), hash);
    keel_engine_destroy(engine);
}

TEST(a_damaged_slot_says_so_and_the_game_goes_on) {
    test_write(getenv("KEEL_SAVE_DIR"), "slot3.keel", "not a save");
    KeelEngine *engine = start(0);
    open_slots(engine, SDL_SCANCODE_3, "Survivors - Load");
    assert_string_equal(note_of_slot(engine, 3), "Unreadable");
    uint64_t hash = keel_world_hash(keel_engine_world(engine));
    press(engine, SDL_SCANCODE_3);
    assert_string_equal(note_of_slot(engine, 3), "Failed. Unreadable");
    assert_int_equal(keel_world_hash(keel_engine_world(engine)), hash);
    keel_engine_destroy(engine);
}

/// The loudest sample of a game's first moments.
static float loudness(const char *setting) {
    const char *path = test_format("%s/sound.raw", test_folder());
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", path, 1);
    KeelEngine *engine = start(SETTINGS(setting));
    run(engine, 1);
    while (SDL_GetQueuedAudioSize(keel_engine_subsystem(engine, Screen)->speaker) > 0) {
        keel_sleep(0.01);
    }
    keel_engine_destroy(engine);
    setenv("SDL_AUDIODRIVER", "dummy", 1);

    KeelString bytes = {0};
    assert_true(keel_file_read(path, &bytes, NULL));
    float loudest = 0;
    for (size_t i = 0; i < bytes.length / sizeof(float); i++) {
        loudest = fmaxf(loudest, fabsf(((const float *)(void *)bytes.chars)[i]));
    }
    keel_string_free(&bytes);
    return loudest;
}

TEST(the_first_shot_is_heard_unless_the_volume_is_off) {
    float loudest = loudness("Mixer.volume=1");
    assert_true(loudest > 0.02F && loudest < 1);
    assert_true(loudness("Mixer.volume=0") == 0);
}

int main(void) {
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("KEEL_SAVE_DIR", test_folder(), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whoever_stands_further_down_is_drawn_in_front),
        cmocka_unit_test(the_game_waits_for_the_choice_of_an_upgrade),
        cmocka_unit_test(dawn_leads_to_the_second_night_and_death_to_another_try),
        cmocka_unit_test(a_slot_shows_its_header_and_goes_on_in_another_run_as_if_never_stopped),
        cmocka_unit_test(a_damaged_slot_says_so_and_the_game_goes_on),
        cmocka_unit_test(the_first_shot_is_heard_unless_the_volume_is_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
