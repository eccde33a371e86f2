#include <keel/core/platform/clock.h>

#include <errno.h>
#include <math.h>
#include <time.h>

uint64_t keel_clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double keel_clock_seconds(void) {
    return (double)keel_clock_nanoseconds() * 1e-9;
}

void keel_sleep(double seconds) {
    if (!(seconds > 0)) {
        return;
    }
    uint64_t nanoseconds = (uint64_t)ceil(fmin(seconds, INT32_MAX) * 1e9);
    struct timespec rest = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR) {
    }
}
