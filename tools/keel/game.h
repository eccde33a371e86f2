/// Runs a game whose modules are already built. It knows nothing of building.
#pragma once

#include "options.h"

#include <keel/engine/engine.h>

/// Starts the project that `where` locates, runs it as `options` say, and ends it. Logs each fault.
bool game_run(const KeelEngineDesc *where, const Options *options);

/// Loads and checks all that `game_run` would, and runs no frame. Logs each fault.
/// `schedule` is as for `keel_engine_check`.
bool game_check(const KeelEngineDesc *where, const Options *options, KeelSchedule *schedule);

/// Logs the errors in order, and frees the list.
void log_errors(KeelErrors *errors);
