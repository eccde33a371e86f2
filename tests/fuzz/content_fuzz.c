// Loads any bytes as JSON content.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    keel_heap_destroy(fuzz_load_content("assets.json", data, size));
    return 0;
}
