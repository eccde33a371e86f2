/// Loads a game for the engine itself, which is busy at the time.
#pragma once

#include <keel/engine/save.h>

/// `keel_game_load`. An engine that has no world yet gets its first; in `first_level`, which may
/// be null, if the save is of a lone world.
bool keel_save_load_game(KeelEngine *engine, const KeelLoadDesc *desc, const KeelLevel *first_level,
                         KeelError *error);
