// Says one sentence and quits. It knows the facade, and none of the engines behind it.
#include "speech.h"

#include <stdio.h>

KEEL_CLASS()
typedef struct Announcer {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(default = "All hands on deck. We sail with the tide.")
    KeelString text;
    /// Empty for an English one, or else the first.
    KeelString voice;
    KEEL_PROPERTY(default = "speech.wav")
    KeelString file;
    /// Prints the voices, and says nothing.
    bool list;
} Announcer;

static const char *choose_voice(const Announcer *announcer, const KeelStrings *voices) {
    if (announcer->voice.length > 0 || voices->count == 0) {
        return keel_string_chars(&announcer->voice);
    }
    for (size_t i = 0; i < voices->count; i++) {
        if (keel_string_ends_with(&voices->items[i], "/en")) {
            return voices->items[i].chars;
        }
    }
    return voices->items[0].chars;
}

static void say(const Announcer *announcer, Speech *speech, const char *voice) {
    const char *file = keel_string_chars(&announcer->file);
    KeelError error;
    if (speech_say(speech, voice, keel_string_chars(&announcer->text), file, &error)) {
        printf("%s spoke into %s\n", voice, file);
    } else {
        keel_engine_fail(keel_engine_of(announcer), &error);
    }
}

KEEL_FUNCTION(override = keel_world_subsystem_begin_play)
static void announce(Announcer *announcer) {
    KeelEngine *engine = keel_engine_of(announcer);
    Speech *speech = keel_engine_subsystem(engine, Speech);
    KeelStrings voices = speech_list_voices(speech);
    if (announcer->list) {
        for (size_t i = 0; i < voices.count; i++) {
            puts(voices.items[i].chars);
        }
    } else {
        say(announcer, speech, choose_voice(announcer, &voices));
    }
    keel_strings_free(&voices);
    keel_engine_quit(engine);
}
