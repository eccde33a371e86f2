/// Fills a world from a level.
#pragma once

#include <keel/engine/level.h>

/// Runs the level's spawners, in order.
void keel_level_spawn(const KeelLevel *level, KeelWorld *world);
