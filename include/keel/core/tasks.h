/// A pool of threads that runs the iterations of a loop side by side.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// The most threads that a pool runs itself. Asking for more gives this many.
#define KEEL_TASKS_MAX_THREADS 256

/// A pool. Null is a valid one, which runs everything on the caller.
typedef struct KeelTasks KeelTasks;

/// One iteration. `worker` is below the pool's thread count, and no two iterations of one loop
/// that run at the same time share it, so it can index scratch space that belongs to that loop.
typedef void KeelTaskFunction(void *context, size_t index, uint32_t worker);

/// A host's own parallel loop. It calls `function(context, index, worker)` once for each index
/// below `count`, keeps the promise about `worker`, and returns when all calls have.
typedef void KeelParallelForFunction(void *host, size_t count, KeelTaskFunction *function,
                                     void *context);

/// Options for a pool.
typedef struct KeelTasksDesc {
    uint32_t threads;                      ///< Counting the caller. 0 means `keel_cpu_count()`.
    KeelParallelForFunction *parallel_for; ///< If set, it runs the loops and Keel starts no thread.
    void *host;                            ///< Passed to `parallel_for`.
} KeelTasksDesc;

/// Makes a pool; `desc` may be null. Its threads start with the first loop that can use them.
KEEL_API KeelTasks *keel_tasks_create(const KeelTasksDesc *desc);

/// Ends the threads and frees the pool, in which no loop may be running.
KEEL_API void keel_tasks_destroy(KeelTasks *tasks);

/// The number of workers, counting the caller; 1 for null.
KEEL_API uint32_t keel_tasks_thread_count(const KeelTasks *tasks);

/// Calls `function` once for each index below `count`, and returns when all calls have.
///
/// The caller takes part as worker 0. Any thread may call it: while the pool is busy, as it is for
/// a nested call, the loop runs on the caller alone, in order.
KEEL_API void keel_tasks_for(KeelTasks *tasks, size_t count, KeelTaskFunction *function,
                             void *context);

KEEL_END_DECLARATIONS
