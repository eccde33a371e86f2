#include "wav.h"

#include <keel/core/platform/file.h>

enum {
    BYTES_PER_SAMPLE = 2,
    FORMAT_BYTES = 16,
    FORMAT_PCM = 1,
    /// What the file's size field counts beside the samples.
    HEADER_BYTES = 36,
};

static void append_little_endian(KeelString *bytes, size_t value, int width) {
    for (int i = 0; i < width; i++) {
        keel_string_append_char(bytes, (char)(value >> (8 * i) & 0xFF));
    }
}

static void append_header(KeelString *bytes, size_t samples_per_second, size_t data_bytes) {
    keel_string_append(bytes, "RIFF");
    append_little_endian(bytes, HEADER_BYTES + data_bytes, 4);
    keel_string_append(bytes, "WAVEfmt ");
    append_little_endian(bytes, FORMAT_BYTES, 4);
    append_little_endian(bytes, FORMAT_PCM, 2);
    append_little_endian(bytes, 1, 2); // Channels.
    append_little_endian(bytes, samples_per_second, 4);
    append_little_endian(bytes, samples_per_second * BYTES_PER_SAMPLE, 4);
    append_little_endian(bytes, BYTES_PER_SAMPLE, 2);
    append_little_endian(bytes, 8 * BYTES_PER_SAMPLE, 2);
    keel_string_append(bytes, "data");
    append_little_endian(bytes, data_bytes, 4);
}

bool write_wav(const SpeechSound *sound, const char *path, KeelError *error) {
    size_t data_bytes = sound->samples.count * BYTES_PER_SAMPLE;
    if (data_bytes > UINT32_MAX - HEADER_BYTES) {
        return keel_fail(error, KEEL_ERROR_LIMIT, "a WAV file holds at most 4 GiB; say less");
    }
    KeelString bytes = {0};
    append_header(&bytes, sound->samples_per_second, data_bytes);
    for (size_t i = 0; i < sound->samples.count; i++) {
        append_little_endian(&bytes, (uint16_t)sound->samples.items[i], BYTES_PER_SAMPLE);
    }
    bool written = keel_file_write(path, bytes.chars, bytes.length, error);
    keel_string_free(&bytes);
    return written;
}
