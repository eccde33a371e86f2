// eSpeak NG as a speech engine. The little that is used of its interface is declared here, so that
// this builds where the library is not installed.
#include "speech_backend.h"

#include <keel/core/platform/path.h>

#include <string.h>

#define VOICE_PREFIX "espeak/"

enum {
    OUTPUT_TO_CALLBACK = 2,
    NEVER_EXIT = 0x8000,
    POSITION_IN_CHARACTERS = 1,
    TEXT_IN_UTF8 = 1,
};

/// The first fields of the library's description of a voice.
typedef struct Voice {
    const char *title, *languages, *file;
} Voice;

typedef int Listener(const short *samples, int count, void *events);

typedef int Initialize(int output, int buffer_milliseconds, const char *data_folder, int options);
typedef const Voice **ListVoices(const Voice *filter);
typedef int SetVoice(const char *name);
typedef void SetListener(Listener *listener);
typedef int Synthesize(const void *text, size_t size, unsigned start, int unit, unsigned end,
                       unsigned flags, unsigned *identifier, void *context);

KEEL_CLASS()
typedef struct Espeak {
    SpeechBackend base;
    KEEL_PROPERTY(default = "libespeak-ng.so.1")
    KeelString library;
} Espeak;

/// The library has one state, and a thread, for the whole process. It is started once and stays.
static struct {
    Initialize *initialize;
    ListVoices *list_voices;
    SetVoice *set_voice;
    SetListener *set_listener;
    Synthesize *synthesize;
    int samples_per_second; ///< Positive once it has started.
    SpeechSound *recording;
} espeak;

static bool find_functions(KeelLibrary *library, KeelError *error) {
    espeak.initialize = (Initialize *)speech_find_function(library, "espeak_Initialize", error);
    espeak.list_voices = (ListVoices *)speech_find_function(library, "espeak_ListVoices", error);
    espeak.set_voice = (SetVoice *)speech_find_function(library, "espeak_SetVoiceByName", error);
    espeak.set_listener =
        (SetListener *)speech_find_function(library, "espeak_SetSynthCallback", error);
    espeak.synthesize = (Synthesize *)speech_find_function(library, "espeak_Synth", error);
    return espeak.initialize && espeak.list_voices && espeak.set_voice && espeak.set_listener &&
           espeak.synthesize;
}

static bool start_library(const char *path, KeelError *error) {
    KeelLibrary *library = keel_library_open(path, error);
    if (!library || !find_functions(library, error)) {
        keel_library_close(library);
        return false;
    }
    espeak.samples_per_second = espeak.initialize(OUTPUT_TO_CALLBACK, 0, NULL, NEVER_EXIT);
    return espeak.samples_per_second > 0 ||
           keel_fail(error, KEEL_ERROR_IO, "it cannot read its data");
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void espeak_initialize(Espeak *backend, KeelSubsystemCollection *collection) {
    (void)collection;
    KeelError error;
    const char *path = keel_string_chars(&backend->library);
    if (espeak.samples_per_second <= 0 && !start_library(path, &error)) {
        keel_log(KEEL_LOG_WARNING, "going on without eSpeak NG (%s): %s", path, error.cause);
        return;
    }
    for (const Voice **voice = espeak.list_voices(NULL); *voice; voice++) {
        KeelString name = keel_string_format(VOICE_PREFIX "%s", keel_path_name((*voice)->file));
        keel_string_to_lower(&name);
        keel_array_add(&backend->base.voices, name);
    }
}

static int record(const short *samples, int count, void *events) {
    (void)events;
    if (samples && count > 0) {
        keel_array_append(&espeak.recording->samples, samples, (size_t)count);
    }
    return 0;
}

KEEL_FUNCTION(override = speech_backend_synthesize)
static bool espeak_synthesize(Espeak *backend, const char *voice, const char *text,
                              SpeechSound *sound, KeelError *error) {
    (void)backend;
    sound->samples_per_second = (uint32_t)espeak.samples_per_second;
    espeak.recording = sound;
    espeak.set_listener(record);
    int status = espeak.set_voice(voice + strlen(VOICE_PREFIX));
    if (status == 0) {
        status = espeak.synthesize(text, strlen(text) + 1, 0, POSITION_IN_CHARACTERS, 0,
                                   TEXT_IN_UTF8, NULL, NULL);
    }
    espeak.recording = NULL;
    return status == 0 || keel_fail(error, KEEL_ERROR_INVALID,
                                    "eSpeak NG cannot speak as \"%s\" (status %d)", voice, status);
}
