#pragma once

#include "speech_backend.h"

/// Replaces the file with the sound, as 16-bit PCM.
bool write_wav(const SpeechSound *sound, const char *path, KeelError *error);
