/// Runs a phase's processors.
#pragma once

#include "mass/world_state.h"

/// Runs each pass of the phase, and then its commands.
void keel_phase_run(World *world, KeelPhase phase);
