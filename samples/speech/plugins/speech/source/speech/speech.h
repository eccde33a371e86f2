/// Speaks through whichever speech engines are present. Call it on the engine's thread.
#pragma once

#include <keel/keel.h>

KEEL_BEGIN_DECLARATIONS

/// The one way to the speech engines: `keel_engine_subsystem(engine, Speech)`.
KEEL_CLASS()
typedef struct Speech {
    KeelEngineSubsystem base;
    KEEL_PROPERTY(hidden, transient)
    KeelObject *studio;
} Speech;

/// The voices of all engines. The caller frees the list with `keel_strings_free`.
KEEL_API KeelStrings speech_list_voices(const Speech *speech);

/// Speaks UTF-8 `text` into a WAV file. On failure it returns false, fills `error` (which may be
/// null) and leaves the file as it was.
KEEL_API bool speech_say(Speech *speech, const char *voice, const char *text, const char *path,
                         KeelError *error);

KEEL_END_DECLARATIONS

#include "speech.gen.h"
