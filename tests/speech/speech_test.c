#include "support/program.h"

#include <keel/core/platform/file.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_ESPEAK "--set", "Espeak.library=libabsent.so.1"
#define NO_FLITE "--set", "Flite.library_prefix=libabsent_"

/// The copy of the sample, which all tests share so that it is built once.
static const char *project;

/// Runs the sample with the flags, and checks its exit code.
#define run(exit_code, ...)                                                                        \
    assert_exits(exit_code, KEEL_COMMAND, "run", project, "--headless", __VA_ARGS__)

typedef struct Recording {
    double seconds;
    double loudness; ///< The root of the samples' mean square.
} Recording;

static uint32_t read_number(const KeelString *file, size_t offset, size_t width) {
    uint32_t number = 0;
    while (width-- > 0) {
        number = number << 8 | (uint8_t)file->chars[offset + width];
    }
    return number;
}

/// Checks that speech.wav is one channel of 16-bit PCM, measures it and removes it.
static Recording take_recording(void) {
    KeelString file = {0};
    assert_true(keel_file_read("speech.wav", &file, NULL));
    assert_true(keel_file_remove("speech.wav", NULL));
    assert_true(file.length >= 44);
    assert_memory_equal(file.chars, "RIFF", 4);
    assert_int_equal(read_number(&file, 4, 4), file.length - 8);
    assert_memory_equal(file.chars + 8, "WAVEfmt \x10\0\0\0\1\0\1\0", 16);
    uint32_t rate = read_number(&file, 24, 4);
    assert_in_range(rate, 8000, 48000);
    assert_int_equal(read_number(&file, 28, 4), 2 * rate);
    assert_memory_equal(file.chars + 32, "\2\0\x10\0data", 8);
    assert_int_equal(read_number(&file, 40, 4), file.length - 44);

    double count = 0, squares = 0;
    for (size_t offset = 44; offset < file.length; offset += 2) {
        double sample = (int16_t)read_number(&file, offset, 2);
        squares += sample * sample;
        count++;
    }
    keel_string_free(&file);
    return (Recording){count / rate, sqrt(squares / fmax(count, 1))};
}

/// The default sentence has nine words.
static void assert_sentence_was_spoken(void) {
    Recording recording = take_recording();
    assert_in_range(recording.seconds * 10, 15, 60);
    assert_in_range(recording.loudness, 500, 15000);
}

TEST(each_engine_speaks_a_sentence_into_a_wav_file) {
    Program game = run(0, "--seed", "0");
    assert_string_equal(game.output, "espeak/en spoke into speech.wav\n");
    assert_null(strstr(game.errors, "warning"));
    assert_sentence_was_spoken();

    const char *voices[] = {"espeak/en-us", "flite/slt", "flite/kal16"};
    for (size_t i = 0; i < KEEL_COUNT(voices); i++) {
        const char *voice = test_format("Announcer.voice=%s", voices[i]);
        run(0, "--set", voice);
        assert_sentence_was_spoken();
        run(0, "--set", voice, "--set", "Announcer.text=Ahoy");
        assert_in_range(take_recording().seconds * 10, 2, 14);
    }
}

TEST(any_text_gives_a_valid_file) {
    const char *texts[] = {"Announcer.text=", "Announcer.text=Say \"Zoë\"; $(5 €) <b> 100%s */"};
    for (size_t i = 0; i < KEEL_COUNT(texts); i++) {
        const char *text = texts[i];
        run(0, "--set", "Announcer.voice=espeak/en", "--set", text);
        assert_int_equal(take_recording().seconds > 1, i);
        run(0, "--set", "Announcer.voice=flite/kal16", "--set", text);
        assert_int_equal(take_recording().seconds > 1, i);
    }
}

TEST(the_facade_lists_the_voices_of_all_engines) {
    Program game = run(0, "--set", "Announcer.list=true");
    assert_contains(game.output, "\nespeak/de\n");
    assert_contains(game.output, "\nflite/awb\nflite/kal16\nflite/rms\nflite/slt\n");
}

TEST(a_missing_library_leaves_the_other_engine_working) {
    Program game = run(0, NO_ESPEAK);
    assert_contains(game.errors, "warning: going on without eSpeak NG (libabsent.so.1)");
    assert_contains(game.output, "flite/awb spoke");
    assert_sentence_was_spoken();

    game = run(0, NO_FLITE);
    assert_contains(game.errors, "warning: going on without Flite");
    assert_contains(game.output, "espeak/en spoke");
    assert_sentence_was_spoken();

    assert_contains(run(0, "--set", "Espeak.library=libm.so.6").errors, "has no function espeak_");
    assert_sentence_was_spoken();
    assert_contains(run(1, NO_ESPEAK, NO_FLITE).errors, "there is no speech engine");
}

TEST(an_unknown_voice_or_a_bad_path_is_refused) {
    test_write(".", "speech.wav", "an earlier take");
    assert_contains(run(1, "--set", "Announcer.voice=flite/stl").errors,
                    "no speech engine has the voice \"flite/stl\"; did you mean \"flite/slt\"?");
    assert_string_equal(test_read(".", "speech.wav"), "an earlier take");
    assert_contains(run(1, "--set", "Announcer.file=absent/speech.wav").errors,
                    "absent/speech.wav");
}

TEST(a_third_engine_needs_no_change_to_the_facade_or_its_caller) {
    assert_exits(0, "cp", "-R", test_format("%s/tests/speech/beep", KEEL_SOURCE),
                 test_format("%s/plugins", project));
    test_write(
        project, "project.json",
        "{\"name\": \"speech\", \"plugins\": [\"speech\", \"espeak\", \"flite\", \"beep\"]}");
    run(0, "--set", "Announcer.voice=beep/square", "--set", "Announcer.text=Ahoy!");
    Recording recording = take_recording();
    assert_true(recording.seconds == 0.5);
    assert_true(recording.loudness == 9000);
}

static int copy_the_sample(void **state) {
    (void)state;
    project = test_copy_project(KEEL_SOURCE "/samples/speech", "speech");
    const char *folder = test_folder();
    // eSpeak NG looks for a sound server even when it plays nothing. Keep it from the machine's.
    setenv("PULSE_SERVER", test_format("unix:%s/no_server", folder), true);
    return chdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_engine_speaks_a_sentence_into_a_wav_file),
        cmocka_unit_test(any_text_gives_a_valid_file),
        cmocka_unit_test(the_facade_lists_the_voices_of_all_engines),
        cmocka_unit_test(a_missing_library_leaves_the_other_engine_working),
        cmocka_unit_test(an_unknown_voice_or_a_bad_path_is_refused),
        cmocka_unit_test(a_third_engine_needs_no_change_to_the_facade_or_its_caller),
    };
    return cmocka_run_group_tests(tests, copy_the_sample, NULL);
}
