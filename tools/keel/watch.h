/// Rebuilds a project in the background whenever its sources are saved. The engine notices the new
/// libraries by itself.
#pragma once

#include "build.h"

typedef struct Watch Watch;

/// Starts watching. It lets go of `built->modules`, for the engine must be the only one to hold
/// them. Both arguments must outlast the watch. On failure it logs the cause and returns null.
Watch *watch_start(const Options *options, BuiltProject *built);

/// Waits for a build that is under way, and frees the watch. Null does nothing.
void watch_stop(Watch *watch);
