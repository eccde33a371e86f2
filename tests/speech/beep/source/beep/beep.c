// A third speech engine: a tenth of a second of square wave for each byte of the text.
#include "speech_backend.h"

#include <string.h>

KEEL_CLASS()
typedef struct Beep {
    SpeechBackend base;
} Beep;

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void beep_initialize(Beep *beep, KeelSubsystemCollection *collection) {
    (void)collection;
    keel_array_add(&beep->base.voices, keel_string("beep/square"));
}

KEEL_FUNCTION(override = speech_backend_synthesize)
static bool beep_synthesize(Beep *beep, const char *voice, const char *text, SpeechSound *sound,
                            KeelError *error) {
    (void)beep;
    (void)voice;
    (void)error;
    sound->samples_per_second = 8000;
    for (size_t i = 0; i < strlen(text) * 800; i++) {
        keel_array_add(&sound->samples, (int16_t)(i / 10 % 2 ? -9000 : 9000));
    }
    return true;
}
