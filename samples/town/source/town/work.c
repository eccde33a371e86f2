// The tasks that make goods. They write only their own villager, so trees run on all threads.
#include "town.h"

/// Adds the product to the pack, once its state has succeeded.
KEEL_CLASS(meta.read = Occupation, meta.write = KeelInventory)
typedef struct Gather {
    KeelTreeTask base;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t count;
} Gather;

KEEL_FUNCTION(override = keel_tree_task_completed)
static void gather(const Gather *task, KeelTreeContext *context, KeelTreeStatus result) {
    KeelItemDefinition *product = keel_tree_read(context, Occupation)->product;
    if (result == KEEL_TREE_SUCCEEDED &&
        keel_inventory_add(keel_tree_write(context, KeelInventory), product, task->count, NULL)) {
        keel_commands_send(context->commands, KEEL_NO_ENTITY, Tally, product, .made = task->count);
    }
}

/// Makes the product by its recipe, with the workplace as the station. It fails without the inputs.
KEEL_CLASS(meta.read = Occupation, meta.write = KeelInventory)
typedef struct Craft {
    KeelTreeTask base;
} Craft;

/// Outputs count as made, and held, from the moment at which the inputs are taken.
static void tally_craft(KeelCommands *commands, const KeelCraft *craft) {
    for (size_t i = 0; i < craft->inputs.count; i++) {
        const KeelItemStack *input = &craft->inputs.items[i];
        keel_commands_send(commands, KEEL_NO_ENTITY, Tally, input->item, .used = input->count);
    }
    for (size_t i = 0; i < craft->outputs.count; i++) {
        const KeelItemStack *output = &craft->outputs.items[i];
        keel_commands_send(commands, KEEL_NO_ENTITY, Tally, output->item, .made = output->count);
    }
}

static KeelTreeStatus wait_for_craft(KeelTreeContext *context, const KeelInventory *pack) {
    if (pack->crafts.count == 0) {
        return KEEL_TREE_SUCCEEDED;
    }
    keel_tree_wake_in(context, pack->crafts.items[0].seconds_left);
    return KEEL_TREE_RUNNING;
}

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus start_craft(const Craft *task, KeelTreeContext *context) {
    (void)task;
    const Occupation *occupation = keel_tree_read(context, Occupation);
    KeelInventory *pack = keel_tree_write(context, KeelInventory);
    if (!occupation->workplace || !recipe_for(occupation->product)) {
        return KEEL_TREE_FAILED;
    }
    // One with no time would be over before it was tallied.
    KeelRecipe recipe = *recipe_for(occupation->product);
    recipe.time = recipe.time > 0.01 ? recipe.time : 0.01;
    if (!keel_craft_start(pack, &recipe, occupation->workplace->base.base.id, NULL)) {
        return KEEL_TREE_FAILED;
    }
    tally_craft(context->commands, &keel_array_last(&pack->crafts));
    return wait_for_craft(context, pack);
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus keep_crafting(const Craft *task, KeelTreeContext *context) {
    (void)task;
    KeelInventory *pack = keel_tree_write(context, KeelInventory);
    keel_craft_advance(pack, context->delta);
    return wait_for_craft(context, pack);
}

const KeelRecipe *recipe_for(const KeelItemDefinition *item) {
    const KeelCraftable *craftable = keel_item_capability(item, KeelCraftable);
    return craftable && craftable->recipes.count > 0 ? craftable->recipes.items : NULL;
}
