// Loads any bytes as baked content, under a right size and checksum.
#include "fuzz.h"

#include <keel/core/hash.h>

#include <string.h>

enum {
    SIZE_OFFSET = 16,
    HEADER_SIZE = 32,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    KeelString bytes = keel_string_from((const char *)data, size);
    if (size >= HEADER_SIZE) {
        uint64_t seal[] = {size - HEADER_SIZE,
                           keel_hash_bytes(data + HEADER_SIZE, size - HEADER_SIZE, 0)};
        memcpy(bytes.chars + SIZE_OFFSET, seal, sizeof seal);
    }
    keel_heap_destroy(fuzz_load_content("assets.baked", keel_string_chars(&bytes), size));
    keel_string_free(&bytes);
    return 0;
}
