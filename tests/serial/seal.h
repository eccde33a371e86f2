/// Makes a binary archive that has been tampered with pass its checksums.
#pragma once

#include <keel/core/hash.h>
#include <keel/core/string.h>

#include <string.h>

/// The words of the preamble, as docs/formats.md gives them.
typedef struct Preamble {
    uint64_t magic;
    uint32_t version, compression;
    uint64_t stored_size, values_size, directory_size, header_size, body_checksum, own_checksum;
} Preamble;

static inline Preamble preamble_of(const KeelString *bytes) {
    Preamble preamble;
    memcpy(&preamble, bytes->chars, sizeof preamble);
    return preamble;
}

/// Writes the preamble with right checksums. All that is not the header counts as the body.
static inline void seal(KeelString *bytes, Preamble preamble) {
    size_t rest = bytes->length - sizeof preamble;
    preamble.stored_size = rest - (preamble.header_size <= rest ? preamble.header_size : 0);
    preamble.body_checksum =
        keel_hash_bytes(bytes->chars + sizeof preamble, preamble.stored_size, 0);
    preamble.own_checksum = keel_hash_bytes(&preamble, sizeof preamble - sizeof(uint64_t), 0);
    memcpy(bytes->chars, &preamble, sizeof preamble);
}
