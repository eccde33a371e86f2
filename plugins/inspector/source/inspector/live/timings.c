#include "live/timings.h"

#include <keel/core/platform/clock.h>
#include <keel/engine/tools.h>

#include <string.h>

#define TIMED_SECONDS 3.0

static void add_span(void *context, const KeelSpan *span) {
    Timings *timings = context;
    *keel_map_find_or_add(&timings->nanoseconds, keel_string_borrow(span->name)) +=
        span->end - span->begin;
    timings->frames += strcmp(span->name, "frame") == 0;
    if (timings->former.record) {
        timings->former.record(timings->former.context, span);
    }
}

void timings_restart(Timings *timings, KeelEngine *engine) {
    if (!timings->is_running) {
        timings->former = keel_engine_set_profiler(engine, (KeelProfiler){add_span, timings});
        timings->is_running = true;
    }
    timings->deadline = keel_clock_seconds() + TIMED_SECONDS;
    timings->frames = 0;
    keel_map_clear(&timings->nanoseconds);
}

double timings_milliseconds(const Timings *timings, const char *name) {
    const uint64_t *sum = keel_map_find(&timings->nanoseconds, keel_string_borrow(name));
    return sum && timings->frames > 0 ? (double)*sum / 1e6 / (double)timings->frames : -1;
}

void timings_expire(Timings *timings, KeelEngine *engine) {
    if (timings->is_running && keel_clock_seconds() > timings->deadline) {
        timings_stop(timings, engine);
    }
}

void timings_stop(Timings *timings, KeelEngine *engine) {
    if (timings->is_running) {
        keel_engine_set_profiler(engine, timings->former);
    }
    keel_map_free(&timings->nanoseconds);
    *timings = (Timings){0};
}
