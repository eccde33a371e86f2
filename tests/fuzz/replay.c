// Stands for libFuzzer where there is none: it gives a target the files that are named.
#include "fuzz.h"

#include <keel/core/platform/file.h>

int main(int count, char **arguments) {
    KeelString bytes = {0};
    for (int i = 1; i < count; i++) {
        KeelError error;
        KEEL_REQUIRE(keel_file_read(arguments[i], &bytes, &error), "%s", error.cause);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes.chars, bytes.length);
    }
    keel_string_free(&bytes);
    return 0;
}
