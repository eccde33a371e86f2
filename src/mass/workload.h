/// Decides whether a loop is worth waking threads for. No result depends on which thread runs what,
/// so the clock may have a say.
#pragma once

#include <keel/core/platform/clock.h>
#include <keel/core/tasks.h>

#define PARALLEL_ROWS 16384
#define PARALLEL_NANOSECONDS 40000

/// A loop that is run again and again.
typedef struct Workload {
    uint64_t nanoseconds; ///< The work that it took last time.
} Workload;

/// Runs `count` tasks, which cover `rows` entities, on the pool or on this thread in order.
KEEL_ALWAYS_INLINE void keel_workload_run(Workload *workload, KeelTasks *tasks, size_t rows,
                                          size_t count, KeelTaskFunction *function, void *context) {
    bool has_choice = tasks && count > 1 && keel_tasks_thread_count(tasks) > 1;
    bool spreads =
        has_choice && (rows >= PARALLEL_ROWS || workload->nanoseconds >= PARALLEL_NANOSECONDS);
    uint64_t start = has_choice ? keel_clock_nanoseconds() : 0;
    if (spreads) {
        keel_tasks_for(tasks, count, function, context);
    } else {
        for (size_t i = 0; i < count; i++) {
            function(context, i, 0);
        }
    }
    // Counting no more than two threads keeps the cost of waking many from passing for work.
    workload->nanoseconds = has_choice ? (keel_clock_nanoseconds() - start) * (spreads ? 2 : 1) : 0;
}
