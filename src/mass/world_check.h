/// What the engine checks before it makes its first world.
#pragma once

#include <keel/mass/world.h>

/// Fails if the processors that the traits of the heap's configs ask for cannot be scheduled, which
/// would otherwise stop the game at some later spawn.
bool keel_world_check_traits(void *outer, const KeelWorldDesc *desc, KeelError *error);
