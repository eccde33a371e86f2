/// A world's steps in running order, fused into passes.
#pragma once

#include "mass/order.h"

#include <keel/core/set.h>

/// One chunk's turn in a pass.
typedef struct Visit {
    Chunk *chunk;
    const Match *matches;
    uint32_t match_count;
    uint32_t ordinal; ///< The chunk's place in storage order.
} Visit;

/// Steps that run back to back on each chunk.
typedef struct Pass {
    Step *const *steps;
    size_t step_count;
    KEEL_ARRAY(Visit) visits;
    size_t rows;          ///< When the visits were listed.
    uint64_t nanoseconds; ///< The work that it took last time, over all threads.
} Pass;

typedef struct Phase {
    Step *const *steps;
    size_t step_count;
    KEEL_ARRAY(Pass) passes;
    uint64_t layout_version; ///< That of the storage when the visits were listed.
    size_t chunk_count;
} Phase;

typedef struct Schedule {
    Steps steps; ///< By phase, and the observers last.
    Phase phases[OBSERVER_PHASE + 1];
    KEEL_SET(const KeelType *) watched; ///< Those whose changes some step asks about.
} Schedule;

/// Decides what runs.
typedef struct ScheduleDesc {
    const void *heap; ///< Any of its objects.
    uint32_t runs_on;
    bool unfused;
    const Functions *added; ///< The `manual` ones that run.
} ScheduleDesc;

/// Finds, checks, orders and fuses the processors and observers. Null on failure.
Schedule *keel_schedule_create(const ScheduleDesc *desc, KeelError *error);

void keel_schedule_destroy(Schedule *schedule);

/// Works out which steps run on the archetype, unless that is known.
void keel_schedule_match(const Schedule *schedule, Archetype *archetype);

/// Lists the chunks that each pass of the phase visits, unless the lists are still right.
void keel_schedule_plan(Schedule *schedule, KeelPhase phase, const Storage *storage);
