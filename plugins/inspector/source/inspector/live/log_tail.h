/// The last lines of the log. Like the log, it belongs to the process.
#pragma once

#include <keel/serial/json.h>

/// Starts to keep lines, which still reach the sink that was there. Calls count up.
void log_tail_start(void);

void log_tail_stop(void);

/// The number of the next line.
uint64_t log_tail_next(void);

/// Writes `lines`, from number `first` on, and `next`.
void log_tail_put(KeelJsonWriter *out, uint64_t first);
