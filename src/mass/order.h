/// The dependency solver: `before` and `after` first, then names. A group runs as one block.
#pragma once

#include "mass/step.h"

typedef KEEL_ARRAY(const KeelFunction *) Functions;

/// Sorts `steps` by phase and then into running order. `known` has every processor and observer
/// that may be named, whether it runs or not. An unknown name or a cycle fails.
bool keel_steps_order(Steps *steps, const Functions *known, KeelError *error);
