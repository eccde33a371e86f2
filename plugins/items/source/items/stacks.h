// The steps that operations on inventories are made of. Each checks first, and then cannot fail.
#pragma once

#include <items/inventory.h>

// Whether the stack has items, and using them up would lose nothing else.
bool keel_stack_is_spendable(const KeelItemStack *stack);

// The stack in `slot`, if it has `count` items; else null and an error.
KeelItemStack *keel_stack_require(const KeelInventory *inventory, int32_t slot, int32_t count,
                                  KeelError *error);

// Fails for a container that is not empty.
bool keel_stack_require_spendable(const KeelItemStack *stack, KeelError *error);

// Takes `count` items off the stack, as one that the caller owns.
KeelItemStack keel_stack_split(KeelItemStack *stack, int32_t count);

// Destroys `count` of the stack's items.
void keel_stack_spend(KeelItemStack *stack, int32_t count);

// Whether all the stacks, each of any size, fit at once.
bool keel_stacks_fit(const KeelInventory *inventory, const KeelItemStack *stacks, size_t count,
                     KeelError *error);

// Takes over a stack that fits.
void keel_stack_put(KeelInventory *inventory, KeelItemStack stack);
