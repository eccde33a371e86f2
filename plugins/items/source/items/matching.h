// Shares an inventory's items out among a recipe's inputs.
#pragma once

#include <items/inventory.h>

// Whether every input can be met at once. If so, and `spent` is not null, it gets how many items
// that takes from each of the inventory's stacks.
bool keel_match_inputs(const KeelInventory *inventory, const KeelRecipe *recipe, int32_t *spent,
                       KeelError *error);
