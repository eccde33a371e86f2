/// An inventory's crafting queue. Failure and threads are as for any operation on an inventory.
#pragma once

#include <items/database.h>
#include <items/inventory.h>

KEEL_BEGIN_DECLARATIONS

/// Borrowed recipes, in a list that the caller frees with `keel_array_free`.
typedef KEEL_ARRAY(const KeelRecipe *) KeelRecipes;

/// Whether the recipe can be made at `station`, and there is any way to share the inventory's items
/// out among its inputs.
KEEL_API bool keel_craft_is_possible(const KeelInventory *inventory, const KeelRecipe *recipe,
                                     KeelName station);

/// What could be started here: the station's recipes, and then those that are made by hand.
KEEL_API KeelRecipes keel_craft_list_possible(const KeelItemDatabase *database,
                                              const KeelInventory *inventory, KeelName station);

/// Takes the inputs and joins the queue. With no time and nothing before it, it finishes at once.
KEEL_API bool keel_craft_start(KeelInventory *inventory, const KeelRecipe *recipe, KeelName station,
                               KeelError *error);

/// Takes `crafts.items[index]` out of the queue, and gives back the very items that it took.
KEEL_API bool keel_craft_cancel(KeelInventory *inventory, int32_t index, KeelError *error);

/// Lets time pass, and tells how many crafts gave their outputs. One whose outputs do not fit
/// waits, and holds up the rest.
KEEL_API size_t keel_craft_advance(KeelInventory *inventory, double seconds);

KEEL_END_DECLARATIONS
