/// Works out ahead of time which loop runs on which chunk, so that a frame only calls them.
#pragma once

#include "mass/schedule.h"

/// Works out which steps run on the archetype, unless that is known.
void keel_plan_match(const World *world, Archetype *archetype);

/// Lists the chunks that each pass of the phase visits.
void keel_plan_visits(World *world, KeelPhase phase);

/// Forgets all that was worked out, once the steps or what is asked of them has changed.
void keel_plan_discard(World *world);
