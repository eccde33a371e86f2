/// Applies a list of edits to a target, all or none, and has what depends on an asset follow.
#pragma once

#include "live/target.h"

/// Applies a person's edits. `inverses` gets those that take them back, last first.
bool change_apply(Request *request, const Target *target, const KeelNode *edits,
                  KeelStrings *inverses);

/// Applies such inverses, and replaces them with their own.
bool change_revert(Request *request, const Target *target, KeelStrings *inverses);

/// Whether the target is an asset or lies in one.
bool change_is_of_asset(const Target *target);

/// Tells the engine, if the object is an asset or lies in one.
void change_announce(Request *request, const void *object);
