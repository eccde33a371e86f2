/// Inventories: stacks, bags, equipment and money, as plain reflected values.
///
/// An operation happens whole or not at all: one that is refused returns false, fills `error`,
/// which may be null, and has changed nothing. One that succeeds may move stacks and their
/// contents in memory. Any thread may use an inventory that no other thread is changing.
#pragma once

#include <items/recipe.h>

KEEL_BEGIN_DECLARATIONS

/// The most slots that an inventory can have.
#define KEEL_INVENTORY_MAX_SLOTS 1000000

/// Items that are alike: two stacks merge only if their item, wear and state are the same.
KEEL_STRUCT()
typedef struct KeelItemStack {
    /// Null in an empty slot.
    KeelItemDefinition *item;
    KEEL_PROPERTY(default = 1, min = 0)
    int32_t count;
    /// How much of its durability is spent.
    KEEL_PROPERTY(min = 0)
    int32_t wear;
    /// Any struct of the game's own, such as an engraving.
    KeelAny state;
    /// A container's one inventory; see `keel_inventory_open`.
    KEEL_ARRAY(struct KeelInventory) contents;
} KeelItemStack;

/// A list that owns its stacks.
typedef KEEL_ARRAY(KeelItemStack) KeelItemStacks;

/// A place on the body, and what is in it.
KEEL_STRUCT()
typedef struct KeelEquipmentSlot {
    KeelName name;
    KeelItemStack stack;
} KeelEquipmentSlot;

/// A recipe under way. It has its own copy of what it needs, and so outlasts a reload.
KEEL_STRUCT()
typedef struct KeelCraft {
    /// What was taken, for a refund.
    KeelItemStacks inputs;
    KeelItemStacks outputs;
    double seconds_left;
} KeelCraft;

/// A fragment, or a field of a fragment or an object, which then frees it. Zeroed, it is empty.
/// Free one that stands alone with `keel_value_destroy`.
KEEL_STRUCT(fragment)
typedef struct KeelInventory {
    /// 0 means as many as there can be.
    KEEL_PROPERTY(min = 0, max = KEEL_INVENTORY_MAX_SLOTS)
    int32_t slots;
    KEEL_PROPERTY(min = 0)
    int64_t money;
    /// By slot. The slots past its end are empty.
    KeelItemStacks stacks;
    KEEL_ARRAY(KeelEquipmentSlot) equipment;
    /// The crafting queue; the first is being worked on.
    KEEL_ARRAY(KeelCraft) crafts;
} KeelInventory;

/// The stack in that slot, borrowed; null if it is empty, or there is no such slot.
KEEL_API KeelItemStack *keel_inventory_at(const KeelInventory *inventory, int32_t slot);

/// The first slot with that item, or -1.
KEEL_API int32_t keel_inventory_find(const KeelInventory *inventory,
                                     const KeelItemDefinition *item);

/// How many of the item could be removed. That leaves out equipment, what is in containers, and
/// containers that are not empty.
KEEL_API int64_t keel_inventory_count(const KeelInventory *inventory,
                                      const KeelItemDefinition *item);

/// Adds new items: to stacks that are alike, and then to empty slots.
KEEL_API bool keel_inventory_add(KeelInventory *inventory, const KeelItemDefinition *item,
                                 int32_t count, KeelError *error);

/// Like `keel_inventory_add`, for a copy of a stack with wear or state. Its count may be any size.
KEEL_API bool keel_inventory_add_stack(KeelInventory *inventory, const KeelItemStack *stack,
                                       KeelError *error);

/// Destroys items, from the first slot on.
KEEL_API bool keel_inventory_remove(KeelInventory *inventory, const KeelItemDefinition *item,
                                    int32_t count, KeelError *error);

/// Destroys items of one slot. A container that is not empty is refused.
KEEL_API bool keel_inventory_remove_at(KeelInventory *inventory, int32_t slot, int32_t count,
                                       KeelError *error);

/// Moves items to wherever they fit in another inventory. No container can go inside itself.
KEEL_API bool keel_inventory_move(KeelInventory *from, int32_t slot, int32_t count,
                                  KeelInventory *to, KeelError *error);

/// Moves items to one slot, of any inventory: it splits into an empty one, or merges.
KEEL_API bool keel_inventory_place(KeelInventory *from, int32_t slot, int32_t count,
                                   KeelInventory *to, int32_t to_slot, KeelError *error);

/// The inventory of the container in that slot, or null. It lasts while the container stays there.
KEEL_API KeelInventory *keel_inventory_open(KeelInventory *inventory, int32_t slot);

/// Wears a single durable item. One that breaks leaves its slot empty; a container that would break
/// with something in it is refused.
KEEL_API bool keel_item_stack_wear(KeelItemStack *stack, int32_t amount, KeelError *error);

/// Equips one item of the slot. What was in its place goes back among the stacks.
KEEL_API bool keel_inventory_equip(KeelInventory *inventory, int32_t slot, KeelError *error);

/// Puts what is equipped in `place` back among the stacks.
KEEL_API bool keel_inventory_unequip(KeelInventory *inventory, KeelName place, KeelError *error);

/// What is equipped in `place`, borrowed; or null.
KEEL_API KeelItemStack *keel_inventory_equipped(const KeelInventory *inventory, KeelName place);

/// What all the equipment adds to an attribute; 0 for a null inventory. It is summed on each call,
/// so that unequipping leaves no rounding behind.
KEEL_API double keel_inventory_modifier(const KeelInventory *inventory, KeelName attribute);

/// Moves items from a slot of the shop, which gets their `KeelBuyable` price.
KEEL_API bool keel_inventory_buy(KeelInventory *customer, KeelInventory *shop, int32_t slot,
                                 int32_t count, KeelError *error);

/// Moves items from a slot of the customer, who gets their `KeelSellable` price out of the shop's
/// money. Neither call trades a container that is not empty.
KEEL_API bool keel_inventory_sell(KeelInventory *customer, KeelInventory *shop, int32_t slot,
                                  int32_t count, KeelError *error);

KEEL_END_DECLARATIONS

#include <items/inventory.gen.h>
