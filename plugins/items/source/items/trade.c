#include "stacks.h"

#include <items/capabilities.h>

#include <inttypes.h>

static bool trade(KeelInventory *seller, int32_t slot, int32_t count, KeelInventory *buyer,
                  int64_t price, KeelError *error) {
    const KeelItemStack *stack = &seller->stacks.items[slot];
    if (!keel_stack_require_spendable(stack, error)) {
        return false;
    }
    if (price < 0 || price > INT64_MAX / count || seller->money > INT64_MAX - price * count) {
        return keel_fail(error, KEEL_ERROR_RANGE, "the seller cannot hold that much money");
    }
    int64_t cost = price * count;
    if (buyer->money < cost) {
        return keel_fail(error, KEEL_ERROR_RANGE,
                         "%d %s cost %" PRId64 ", but the buyer has %" PRId64, count,
                         keel_item_id(stack->item), cost, buyer->money);
    }
    if (!keel_inventory_move(seller, slot, count, buyer, error)) {
        return false;
    }
    buyer->money -= cost;
    seller->money += cost;
    return true;
}

bool keel_inventory_buy(KeelInventory *customer, KeelInventory *shop, int32_t slot, int32_t count,
                        KeelError *error) {
    const KeelItemStack *stack = keel_stack_require(shop, slot, count, error);
    if (!stack) {
        return false;
    }
    const KeelBuyable *buyable = keel_item_capability(stack->item, KeelBuyable);
    if (!buyable) {
        return keel_fail(error, KEEL_ERROR_TYPE, "%s is not Buyable", keel_item_id(stack->item));
    }
    return trade(shop, slot, count, customer, buyable->price, error);
}

bool keel_inventory_sell(KeelInventory *customer, KeelInventory *shop, int32_t slot, int32_t count,
                         KeelError *error) {
    const KeelItemStack *stack = keel_stack_require(customer, slot, count, error);
    if (!stack) {
        return false;
    }
    const KeelSellable *sellable = keel_item_capability(stack->item, KeelSellable);
    if (!sellable) {
        return keel_fail(error, KEEL_ERROR_TYPE, "%s is not Sellable", keel_item_id(stack->item));
    }
    return trade(customer, slot, count, shop, sellable->price, error);
}
