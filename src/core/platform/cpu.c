#include <keel/core/platform/cpu.h>

#include "core/platform/control_group.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint32_t keel_cpu_count(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    size_t usable = count > 1 ? (size_t)count : 1, quota = keel_control_group_processors();
    return (uint32_t)(quota < usable ? quota : usable);
}

KeelSimd keel_cpu_simd(void) {
    const char *forced = getenv("KEEL_SIMD");
    if (forced && strcmp(forced, "baseline") == 0) {
        return KEEL_SIMD_BASELINE;
    }
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        return KEEL_SIMD_AVX2;
    }
#endif
    return KEEL_SIMD_BASELINE;
}
