/// Writes a run's spans as Trace Event JSON. Each goes to the file as it ends, so none is kept.
#pragma once

#include <keel/mass/world.h>

#include <stdio.h>

/// Zeroed, it traces nothing, and every function here succeeds.
typedef struct Trace {
    const char *path; ///< Borrowed.
    FILE *file;
    bool is_new; ///< There was no such file before.
    bool has_begun;
    uint64_t origin;
    uint32_t named_threads;
    int failure; ///< The `errno` of the first write that failed.
} Trace;

/// Makes sure that the file can be written, and leaves what it holds. `path` may be null.
/// Logs a fault.
bool trace_open(Trace *trace, const char *path);

/// For the engine's descriptor. It records nothing before `trace_begin`.
KeelProfiler trace_profiler(Trace *trace);

/// Replaces what the file holds, once the game has started. `trace_close` reports a failure.
bool trace_begin(Trace *trace);

/// Finishes the file, or leaves it as it was if the trace never began. Logs a fault.
bool trace_close(Trace *trace);
