/// A world's steps in running order: fused into passes, and the passes gathered into stages.
#pragma once

#include "mass/step.h"

#include <keel/mass/schedule.h>

/// One chunk's turn in a pass.
typedef struct Visit {
    Chunk *chunk;
    const Match *matches;
    KeelLoop *only_loop; ///< If there is one match and it is plain, its loop and arguments.
    void *const *arguments;
    uint64_t columns; ///< A bit for each of the first 64 that the loops use.
    uint32_t match_count;
    uint32_t ordinal; ///< The chunk's place in storage order.
    bool may_tile;    ///< No loop can tell if the rows are run a few at a time.
} Visit;

/// Steps that run back to back on each chunk.
typedef struct Pass {
    Step *const *steps;
    size_t step_count;
    bool spreads; ///< Its visits may be made by several threads, in any order.
    KeelString name, why_new_pass, why_new_stage;
    KEEL_ARRAY(Visit) visits;
    size_t rows;               ///< When the visits were listed.
    _Atomic size_t next_visit; ///< While it runs beside others.
} Pass;

/// Passes that use nothing that another of them writes.
typedef struct Stage {
    size_t first_pass, pass_count;
    Workload workload;
} Stage;

typedef struct Phase {
    Step *const *steps;
    size_t step_count;
    KEEL_ARRAY(Pass) passes;
    KEEL_ARRAY(Stage) stages;
    uint64_t layout_version; ///< That of the storage when the visits were listed.
} Phase;

typedef struct Schedule {
    Steps steps; ///< By phase, and the observers last.
    Phase phases[OBSERVER_PHASE + 1];
} Schedule;

/// Decides what runs.
typedef struct ScheduleDesc {
    void *outer; ///< Of the processors' objects.
    uint32_t runs_on;
    bool unfused;
    const KeelType *position;
    const Identities *added;
    const Schedule *previous; ///< Its processors' objects are kept. It may be null.
} ScheduleDesc;

/// Finds, checks, orders and fuses the processors and observers. Null on failure.
Schedule *keel_schedule_create(const ScheduleDesc *desc, KeelError *error);

void keel_schedule_destroy(Schedule *schedule);

/// The step of that function or class, or null.
Step *keel_schedule_find(const Schedule *schedule, const void *identity);

/// Moves what the steps of `from` have seen and been signalled to their namesakes in `to`.
void keel_schedule_hand_over(Schedule *from, const Schedule *to);

/// Divides a phase's steps into passes and stages.
void keel_phase_divide(Phase *phase, size_t first_step, bool unfused);

/// Why the step's work is not spread over threads, for the caller to free; empty if it is.
KeelString keel_step_why_not_spread(const Step *step);

/// The schedule as the public API shows it. The steps that `first` lacks await a trait.
KeelSchedule keel_schedule_describe(const Schedule *schedule, const Schedule *first);
