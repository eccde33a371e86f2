/// Times a world's work for its profiler. With none, each of these costs one test.
#pragma once

#include "mass/world_state.h"

KEEL_ALWAYS_INLINE uint64_t keel_profile_now(const World *world) {
    return KEEL_UNLIKELY(world->desc.profiler.record) ? keel_clock_nanoseconds() : 0;
}

/// Reports a span of the engine's thread that ends now.
KEEL_ALWAYS_INLINE void keel_profile_span(const World *world, const char *name, uint64_t begin) {
    const KeelProfiler *profiler = &world->desc.profiler;
    if (KEEL_UNLIKELY(profiler->record)) {
        profiler->record(profiler->context, &(KeelSpan){name, 0, begin, keel_clock_nanoseconds()});
    }
}

/// Notes work that any thread has just done. More of the same makes the last span longer.
KEEL_ALWAYS_INLINE void keel_profile_work(World *world, const char *name, uint32_t worker,
                                          uint64_t begin) {
    if (KEEL_UNLIKELY(world->desc.profiler.record)) {
        Spans *spans = &world->spans[worker];
        if (spans->count == 0 || keel_array_last(spans).name != name) {
            keel_array_add(spans, (KeelSpan){name, worker, begin, 0});
        }
        keel_array_last(spans).end = keel_clock_nanoseconds();
    }
}

/// Reports the work that was noted, once the threads are done.
KEEL_ALWAYS_INLINE void keel_profile_hand_in(World *world) {
    const KeelProfiler *profiler = &world->desc.profiler;
    for (uint32_t worker = 0; KEEL_UNLIKELY(profiler->record) && worker < world->worker_count;
         worker++) {
        Spans *spans = &world->spans[worker];
        for (size_t i = 0; i < spans->count; i++) {
            profiler->record(profiler->context, &spans->items[i]);
        }
        keel_array_clear(spans);
    }
}
