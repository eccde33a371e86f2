#include "stacks.h"

#include <items/capabilities.h>

static int32_t slot_count(const KeelInventory *inventory) {
    bool is_limited = inventory->slots > 0 && inventory->slots < KEEL_INVENTORY_MAX_SLOTS;
    return is_limited ? inventory->slots : KEEL_INVENTORY_MAX_SLOTS;
}

static int32_t stack_limit(const KeelItemDefinition *item) {
    return item->max_stack < 1 || keel_item_capability(item, KeelContainer) ? 1 : item->max_stack;
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static bool are_alike(const KeelItemStack *a, const KeelItemStack *b) {
    return a->item == b->item && a->wear == b->wear &&
           keel_value_equal(KEEL_TYPE(KeelAny), &a->state, &b->state);
}

// How many of `incoming` can join `stack`. A reload may have left a stack above its limit, or with
// contents though it is no container any more.
static int32_t room_on(const KeelItemStack *stack, const KeelItemStack *incoming) {
    if (!are_alike(stack, incoming) || stack->contents.count + incoming->contents.count > 0) {
        return 0;
    }
    int32_t limit = stack_limit(stack->item);
    return limit - least(stack->count, limit);
}

static bool is_empty(const KeelInventory *inventory) {
    for (size_t i = 0; i < inventory->stacks.count; i++) {
        if (inventory->stacks.items[i].item) {
            return false;
        }
    }
    for (size_t i = 0; i < inventory->equipment.count; i++) {
        if (inventory->equipment.items[i].stack.item) {
            return false;
        }
    }
    return inventory->money == 0 && inventory->crafts.count == 0;
}

bool keel_stack_is_spendable(const KeelItemStack *stack) {
    return stack->item && (stack->contents.count == 0 || is_empty(stack->contents.items));
}

bool keel_stack_require_spendable(const KeelItemStack *stack, KeelError *error) {
    return keel_stack_is_spendable(stack) ||
           keel_fail(error, KEEL_ERROR_INVALID, "the %s has something in it; empty it first",
                     keel_item_id(stack->item));
}

static bool check_count(int32_t count, KeelError *error) {
    return count > 0 ||
           keel_fail(error, KEEL_ERROR_RANGE, "the count is %d, but must be at least 1", count);
}

static bool check_items(const KeelItemDefinition *item, int32_t count, KeelError *error) {
    if (!item) {
        keel_fail(error, KEEL_ERROR_NOT_FOUND, "there is no such item; check its id");
        return false;
    }
    return check_count(count, error);
}

KeelItemStack *keel_stack_require(const KeelInventory *inventory, int32_t slot, int32_t count,
                                  KeelError *error) {
    KeelItemStack *stack = keel_inventory_at(inventory, slot);
    if (!stack) {
        keel_fail(error, KEEL_ERROR_NOT_FOUND, "there is nothing in slot %d", slot);
        return NULL;
    }
    if (count > stack->count) {
        keel_fail(error, KEEL_ERROR_RANGE, "slot %d has %d %s, not %d", slot, stack->count,
                  keel_item_id(stack->item), count);
        return NULL;
    }
    return check_count(count, error) ? stack : NULL;
}

KeelItemStack keel_stack_split(KeelItemStack *stack, int32_t count) {
    KeelItemStack part = *stack;
    if (count == stack->count) {
        *stack = (KeelItemStack){0};
        return part;
    }
    // The contents stay behind, so that splitting never multiplies them.
    part = (KeelItemStack){.item = stack->item, .count = count, .wear = stack->wear};
    keel_value_copy(KEEL_TYPE(KeelAny), &part.state, &stack->state);
    stack->count -= count;
    return part;
}

void keel_stack_spend(KeelItemStack *stack, int32_t count) {
    stack->count -= count;
    if (stack->count <= 0) {
        keel_value_destroy(KEEL_TYPE(KeelItemStack), stack);
        *stack = (KeelItemStack){0};
    }
}

// The empty slots that `stacks[index]` needs, with the later ones like it; 0 if an earlier one has
// counted it.
static int64_t slots_needed(const KeelInventory *inventory, const KeelItemStack *stacks,
                            size_t count, size_t index) {
    const KeelItemStack *incoming = &stacks[index];
    int64_t limit = stack_limit(incoming->item);
    if (incoming->contents.count > 0) {
        return (incoming->count + limit - 1) / limit;
    }
    int64_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (stacks[i].contents.count == 0 && are_alike(&stacks[i], incoming)) {
            if (i < index) {
                return 0;
            }
            left += stacks[i].count;
        }
    }
    for (size_t i = 0; i < inventory->stacks.count && left > 0; i++) {
        left -= room_on(&inventory->stacks.items[i], incoming);
    }
    return left > 0 ? (left + limit - 1) / limit : 0;
}

bool keel_stacks_fit(const KeelInventory *inventory, const KeelItemStack *stacks, size_t count,
                     KeelError *error) {
    int64_t free_slots = slot_count(inventory);
    for (size_t i = 0; i < inventory->stacks.count && i < (size_t)slot_count(inventory); i++) {
        free_slots -= inventory->stacks.items[i].item != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        free_slots -= stacks[i].item ? slots_needed(inventory, stacks, count, i) : 0;
        if (free_slots < 0) {
            return keel_fail(error, KEEL_ERROR_LIMIT, "there is no room for %d %s", stacks[i].count,
                             keel_item_id(stacks[i].item));
        }
    }
    return true;
}

// Moves `count` items of `stack` into an empty slot.
static void fill_slot(KeelInventory *inventory, int32_t slot, KeelItemStack *stack, int32_t count) {
    KeelItemStack part = keel_stack_split(stack, count);
    if ((size_t)slot >= inventory->stacks.count) {
        keel_array_resize(&inventory->stacks, (size_t)slot + 1);
    }
    keel_value_destroy(KEEL_TYPE(KeelItemStack), &inventory->stacks.items[slot]);
    inventory->stacks.items[slot] = part;
    // Made now, so that looking into a container never changes the inventory.
    keel_inventory_open(inventory, slot);
}

void keel_stack_put(KeelInventory *inventory, KeelItemStack stack) {
    for (size_t i = 0; i < inventory->stacks.count && stack.item; i++) {
        int32_t joining = least(room_on(&inventory->stacks.items[i], &stack), stack.count);
        inventory->stacks.items[i].count += joining;
        keel_stack_spend(&stack, joining);
    }
    for (int32_t slot = 0; stack.item; slot++) {
        if (!keel_inventory_at(inventory, slot)) {
            fill_slot(inventory, slot, &stack, least(stack.count, stack_limit(stack.item)));
        }
    }
}

KeelItemStack *keel_inventory_at(const KeelInventory *inventory, int32_t slot) {
    bool exists = slot >= 0 && (size_t)slot < inventory->stacks.count;
    return exists && inventory->stacks.items[slot].item ? &inventory->stacks.items[slot] : NULL;
}

int32_t keel_inventory_find(const KeelInventory *inventory, const KeelItemDefinition *item) {
    for (size_t i = 0; item && i < inventory->stacks.count; i++) {
        if (inventory->stacks.items[i].item == item) {
            return (int32_t)i;
        }
    }
    return -1;
}

int64_t keel_inventory_count(const KeelInventory *inventory, const KeelItemDefinition *item) {
    int64_t count = 0;
    for (size_t i = 0; i < inventory->stacks.count; i++) {
        const KeelItemStack *stack = &inventory->stacks.items[i];
        count += stack->item == item && keel_stack_is_spendable(stack) ? stack->count : 0;
    }
    return count;
}

bool keel_inventory_add(KeelInventory *inventory, const KeelItemDefinition *item, int32_t count,
                        KeelError *error) {
    KeelItemStack stack = {.item = (KeelItemDefinition *)item, .count = count};
    return keel_inventory_add_stack(inventory, &stack, error);
}

bool keel_inventory_add_stack(KeelInventory *inventory, const KeelItemStack *stack,
                              KeelError *error) {
    if (!check_items(stack->item, stack->count, error) ||
        !keel_stacks_fit(inventory, stack, 1, error)) {
        return false;
    }
    KeelItemStack copy;
    keel_value_copy(KEEL_TYPE(KeelItemStack), &copy, stack);
    keel_stack_put(inventory, copy);
    return true;
}

bool keel_inventory_remove(KeelInventory *inventory, const KeelItemDefinition *item, int32_t count,
                           KeelError *error) {
    if (!check_items(item, count, error)) {
        return false;
    }
    int64_t held = keel_inventory_count(inventory, item);
    if (held < count) {
        return keel_fail(error, KEEL_ERROR_RANGE, "there are %d %s, not %d", (int)held,
                         keel_item_id(item), count);
    }
    for (size_t i = 0; count > 0; i++) {
        KeelItemStack *stack = &inventory->stacks.items[i];
        if (stack->item == item && keel_stack_is_spendable(stack)) {
            int32_t spent = least(count, stack->count);
            keel_stack_spend(stack, spent);
            count -= spent;
        }
    }
    return true;
}

bool keel_inventory_remove_at(KeelInventory *inventory, int32_t slot, int32_t count,
                              KeelError *error) {
    KeelItemStack *stack = keel_stack_require(inventory, slot, count, error);
    if (!stack || !keel_stack_require_spendable(stack, error)) {
        return false;
    }
    keel_stack_spend(stack, count);
    return true;
}

static bool encloses(const KeelItemStack *stack, const KeelInventory *wanted) {
    if (stack->contents.count == 0) {
        return false;
    }
    const KeelInventory *inside = stack->contents.items;
    bool found = inside == wanted;
    for (size_t i = 0; i < inside->stacks.count && !found; i++) {
        found = encloses(&inside->stacks.items[i], wanted);
    }
    for (size_t i = 0; i < inside->equipment.count && !found; i++) {
        found = encloses(&inside->equipment.items[i].stack, wanted);
    }
    return found;
}

static KeelItemStack *require_movable(const KeelInventory *from, int32_t slot, int32_t count,
                                      const KeelInventory *to, KeelError *error) {
    KeelItemStack *stack = keel_stack_require(from, slot, count, error);
    if (stack && encloses(stack, to)) {
        keel_fail(error, KEEL_ERROR_CYCLE, "the %s cannot go inside itself",
                  keel_item_id(stack->item));
        return NULL;
    }
    return stack;
}

bool keel_inventory_move(KeelInventory *from, int32_t slot, int32_t count, KeelInventory *to,
                         KeelError *error) {
    KeelItemStack *stack = require_movable(from, slot, count, to, error);
    if (!stack || from == to) {
        return stack != NULL;
    }
    KeelItemStack moving = *stack;
    moving.count = count;
    if (!keel_stacks_fit(to, &moving, 1, error)) {
        return false;
    }
    keel_stack_put(to, keel_stack_split(stack, count));
    return true;
}

bool keel_inventory_place(KeelInventory *from, int32_t slot, int32_t count, KeelInventory *to,
                          int32_t to_slot, KeelError *error) {
    KeelItemStack *stack = require_movable(from, slot, count, to, error);
    KeelItemStack *there = keel_inventory_at(to, to_slot);
    if (!stack || stack == there) {
        return stack != NULL;
    }
    if (to_slot < 0 || to_slot >= slot_count(to)) {
        return keel_fail(error, KEEL_ERROR_RANGE, "there is no slot %d", to_slot);
    }
    if (count > (there ? room_on(there, stack) : stack_limit(stack->item))) {
        return keel_fail(error, KEEL_ERROR_LIMIT, "there is no room for %d %s in slot %d", count,
                         keel_item_id(stack->item), to_slot);
    }
    if (there) {
        there->count += count;
        keel_stack_spend(stack, count);
    } else {
        fill_slot(to, to_slot, stack, count);
    }
    return true;
}

KeelInventory *keel_inventory_open(KeelInventory *inventory, int32_t slot) {
    KeelItemStack *stack = keel_inventory_at(inventory, slot);
    if (!stack) {
        return NULL;
    }
    const KeelContainer *container = keel_item_capability(stack->item, KeelContainer);
    if (container && stack->contents.count == 0) {
        keel_array_add(&stack->contents, (KeelInventory){.slots = container->slots});
    }
    return stack->contents.count > 0 ? stack->contents.items : NULL;
}

bool keel_item_stack_wear(KeelItemStack *stack, int32_t amount, KeelError *error) {
    const KeelDurable *durable = stack ? keel_item_capability(stack->item, KeelDurable) : NULL;
    if (!durable || stack->count != 1) {
        return keel_fail(error, KEEL_ERROR_INVALID, "only a single Durable item can wear");
    }
    if (!check_count(amount, error)) {
        return false;
    }
    if ((int64_t)stack->wear + amount < durable->max_durability) {
        stack->wear += amount;
        return true;
    }
    if (!keel_stack_require_spendable(stack, error)) {
        return false;
    }
    keel_stack_spend(stack, 1);
    return true;
}
