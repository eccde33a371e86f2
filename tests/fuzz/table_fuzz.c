// Loads any bytes as a table of assets.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    keel_heap_destroy(fuzz_load_content("assets.csv", data, size));
    return 0;
}
