/// Sums the engine's spans by name, but only while somebody asks for them.
#pragma once

#include <keel/engine/engine.h>

typedef struct Timings {
    bool is_running;
    double deadline;     ///< By the clock.
    KeelProfiler former; ///< It still gets every span.
    KEEL_MAP(KeelString, uint64_t) nanoseconds;
    uint64_t frames;
} Timings;

/// Starts the sums anew, and keeps timing for a few seconds. `timings` must not move meanwhile.
void timings_restart(Timings *timings, KeelEngine *engine);

/// The mean for a frame of the spans of that name; negative if there was none.
double timings_milliseconds(const Timings *timings, const char *name);

/// Stops once those seconds have passed.
void timings_expire(Timings *timings, KeelEngine *engine);

void timings_stop(Timings *timings, KeelEngine *engine);
