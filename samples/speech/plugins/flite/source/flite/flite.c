// Flite as a speech engine. The little that is used of its interface is declared here, so that this
// builds where the library is not installed.
#include "speech_backend.h"

#include <string.h>

#define VOICE_PREFIX "flite/"

typedef struct Voice Voice;

/// The library's sound. Its voices have one channel.
typedef struct Wave {
    const char *format;
    int samples_per_second, sample_count, channel_count;
    short *samples;
} Wave;

typedef Voice *RegisterVoice(const char *data_folder);
typedef Wave *TextToWave(const char *text, Voice *voice);
typedef void DeleteWave(Wave *wave);

KEEL_CLASS()
typedef struct Flite {
    SpeechBackend base;
    /// Each voice is a library of its own, whose name starts with this.
    KEEL_PROPERTY(default = "libflite_cmu_us_")
    KeelString library_prefix;
} Flite;

/// A voice, and the functions that speak with it.
typedef struct Speaker {
    Voice *voice;
    TextToWave *text_to_wave;
    DeleteWave *delete_wave;
} Speaker;

/// The libraries keep their voices for the whole process, so they stay loaded.
static bool load_speaker(const Flite *flite, const char *name, Speaker *speaker, KeelError *error) {
    KeelString path =
        keel_string_format("%s%s.so.1", keel_string_chars(&flite->library_prefix), name);
    KeelLibrary *library = keel_library_open(path.chars, error);
    keel_string_free(&path);
    if (!library) {
        return false;
    }
    KeelString entry = keel_string_format("register_cmu_us_%s", name);
    RegisterVoice *register_voice =
        (RegisterVoice *)speech_find_function(library, entry.chars, error);
    keel_string_free(&entry);
    speaker->text_to_wave =
        (TextToWave *)speech_find_function(library, "flite_text_to_wave", error);
    speaker->delete_wave = (DeleteWave *)speech_find_function(library, "delete_wave", error);
    if (!register_voice || !speaker->text_to_wave || !speaker->delete_wave) {
        keel_library_close(library);
        return false;
    }
    speaker->voice = register_voice(NULL);
    return true;
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void flite_initialize(Flite *flite, KeelSubsystemCollection *collection) {
    (void)collection;
    static const char *const names[] = {"awb", "kal16", "rms", "slt"};
    KeelError error;
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        if (load_speaker(flite, names[i], &(Speaker){0}, &error)) {
            keel_array_add(&flite->base.voices, keel_string_format(VOICE_PREFIX "%s", names[i]));
        }
    }
    if (flite->base.voices.count == 0) {
        keel_log(KEEL_LOG_WARNING, "going on without Flite (%s*): %s",
                 keel_string_chars(&flite->library_prefix), error.cause);
    }
}

KEEL_FUNCTION(override = speech_backend_synthesize)
static bool flite_synthesize(Flite *flite, const char *voice, const char *text, SpeechSound *sound,
                             KeelError *error) {
    Speaker speaker;
    if (!load_speaker(flite, voice + strlen(VOICE_PREFIX), &speaker, error)) {
        return false;
    }
    Wave *wave = speaker.text_to_wave(text, speaker.voice);
    if (!wave) {
        return keel_fail(error, KEEL_ERROR_INVALID, "Flite cannot speak as \"%s\"", voice);
    }
    sound->samples_per_second = (uint32_t)wave->samples_per_second;
    keel_array_append(&sound->samples, wave->samples, (size_t)wave->sample_count);
    speaker.delete_wave(wave);
    return true;
}
