/// Writes values that are spelt as in the API into the running game.
#pragma once

#include "values/edit.h"

/// Writes all of `node` or nothing. Fields that it leaves out stay.
bool assign(Request *request, Slot slot, const KeelNode *node, Access access);

/// Gives the slot its defaults, except in fields that are `readonly` or `hidden`.
bool assign_defaults(Request *request, Slot slot);

/// A copy of the slot's value in memory of its own. `instanced` objects are shared.
Slot scratch_copy(Slot slot);

/// Frees such a copy.
void scratch_free(Slot slot);
