/// Spreads one marker's work over the threads of a pool.
#pragma once

#include "object/marker.h"

#include <keel/core/tasks.h>

/// Empties the stack of `marker` and marks all that follows from it. No hook runs: the objects that
/// have one end up in `marker->hooked`.
void keel_marker_run_shared(KeelMarker *marker, KeelTasks *tasks);
