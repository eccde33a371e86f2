// Markets. A village shares one, so a task only sends its order, and an observer fills it in turn.
#include "town.h"

/// Sells the villager's product. Buys what it takes to make more, and whatever is on the list.
KEEL_CLASS(default.background = true)
typedef struct Trade {
    KeelTreeTask base;
    /// It tops its pack up to these counts.
    KEEL_ARRAY(KeelIngredient) list;
} Trade;

KEEL_STRUCT()
typedef struct Order {
    const Trade *trade;
} Order;

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus place_order(const Trade *task, KeelTreeContext *context) {
    keel_commands_send(context->commands, context->entity, Order, task);
    return KEEL_TREE_SUCCEEDED;
}

int32_t count_carried(const KeelInventory *pack, const KeelIngredient *wanted) {
    int32_t count = 0;
    for (size_t i = 0; i < pack->stacks.count; i++) {
        const KeelItemStack *stack = &pack->stacks.items[i];
        count += stack->item && keel_ingredient_accepts(wanted, stack->item) ? stack->count : 0;
    }
    return count;
}

/// One at a time, for as long as the market can pay.
static void sell_all(KeelInventory *pack, KeelInventory *market, const KeelItemDefinition *item) {
    int32_t slot = keel_inventory_find(pack, item);
    while (slot >= 0 && keel_inventory_sell(pack, market, slot, 1, NULL)) {
        slot = keel_inventory_find(pack, item);
    }
}

/// The slot of the market's largest stack that would do, or -1.
static int32_t best_stall(const KeelInventory *market, const KeelIngredient *wanted) {
    int32_t best = -1, most = 0;
    for (size_t i = 0; i < market->stacks.count; i++) {
        const KeelItemStack *stack = &market->stacks.items[i];
        if (stack->item && stack->count > most && keel_ingredient_accepts(wanted, stack->item)) {
            best = (int32_t)i;
            most = stack->count;
        }
    }
    return best;
}

static void top_up(KeelInventory *pack, KeelInventory *market, const KeelIngredient *wanted) {
    for (int32_t count = count_carried(pack, wanted); count < wanted->count; count++) {
        int32_t slot = best_stall(market, wanted);
        if (slot < 0 || !keel_inventory_buy(pack, market, slot, 1, NULL)) {
            return;
        }
    }
}

KEEL_OBSERVER(event = Order)
static void fill_order(const Order *order, const Villager *villager, const Occupation *occupation,
                       KeelInventory *pack, Town *town) {
    KeelInventory *market = &keel_array_at(&town->villages, villager->village).market;
    sell_all(pack, market, occupation->product);
    const KeelRecipe *recipe = recipe_for(occupation->product);
    for (size_t i = 0; recipe && i < recipe->inputs.count; i++) {
        top_up(pack, market, &recipe->inputs.items[i]);
    }
    for (size_t i = 0; i < order->trade->list.count; i++) {
        top_up(pack, market, &order->trade->list.items[i]);
    }
}
