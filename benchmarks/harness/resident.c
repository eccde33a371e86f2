// How much of the process is in memory, as Linux tells it.
#include "bench.h"

#include <keel/core/memory.h>
#include <keel/core/platform/file.h>

#include <stdlib.h>
#include <string.h>

static double noted;

static double status_bytes(const char *key) {
    KeelString status = {0};
    KeelError error;
    KEEL_REQUIRE(keel_file_read("/proc/self/status", &status, &error), "%s", error.cause);
    const char *line = strstr(status.chars, key);
    KEEL_REQUIRE(line, "/proc/self/status has no line %s", key);
    double kibibytes = (double)strtoull(line + strlen(key), NULL, 10);
    keel_string_free(&status);
    return kibibytes * 1024;
}

double bench_resident_bytes(void) {
    return status_bytes("VmRSS:");
}

double bench_peak_resident_bytes(void) {
    return status_bytes("VmHWM:");
}

void bench_note_resident(void) {
    keel_memory_trim();
    noted = bench_resident_bytes();
}

double bench_resident_growth(void) {
    return bench_resident_bytes() - noted;
}
