/// Fills a world from a level.
#pragma once

#include <keel/engine/level.h>

/// Runs the level's spawners that are not `manual`, in order. It stops at one that fails.
bool keel_level_spawn(const KeelLevel *level, KeelWorld *world, KeelError *error);
