/// Gives an engine its first world, and each later one.
#pragma once

#include "engine/engine_state.h"

/// The level of that id. If there is none, it returns null and fills `error`.
const KeelLevel *keel_level_find(const KeelEngine *engine, const char *id, KeelError *error);

/// Makes the world of an engine that has none, and begins play. A null level leaves it empty. It
/// also fails if the game's own code calls `keel_engine_fail`.
bool keel_level_open(KeelEngine *engine, const KeelLevel *level, KeelError *error);

/// Like `keel_level_open`, for a world whose state a save is about to replace.
bool keel_level_open_for_load(KeelEngine *engine, const KeelLevel *level, KeelError *error);

/// Ends the world, and collects its objects.
void keel_level_close(KeelEngine *engine);

/// Ends the world and opens `level`. If its world could not be made, the old one goes on.
bool keel_level_change(KeelEngine *engine, const KeelLevel *level, KeelError *error);
