#include <items/crafting.h>

#include "matching.h"
#include "stacks.h"

#include <keel/core/memory.h>

// Sixty frames of a sixtieth, even as floats, must end a craft of one second.
#define TIME_TOLERANCE 1e-6

static bool is_right_station(const KeelRecipe *recipe, KeelName station) {
    return keel_name_is_none(recipe->station) || keel_name_equal(recipe->station, station);
}

bool keel_craft_is_possible(const KeelInventory *inventory, const KeelRecipe *recipe,
                            KeelName station) {
    return is_right_station(recipe, station) && keel_match_inputs(inventory, recipe, NULL, NULL);
}

static void add_possible(KeelRecipes *possible, KeelRecipeList recipes,
                         const KeelInventory *inventory) {
    for (size_t i = 0; i < recipes.count; i++) {
        if (keel_match_inputs(inventory, recipes.items[i], NULL, NULL)) {
            keel_array_add(possible, recipes.items[i]);
        }
    }
}

KeelRecipes keel_craft_list_possible(const KeelItemDatabase *database,
                                     const KeelInventory *inventory, KeelName station) {
    KeelRecipes possible = {0};
    add_possible(&possible, keel_recipes_at(database, station), inventory);
    if (!keel_name_is_none(station)) {
        add_possible(&possible, keel_recipes_at(database, (KeelName){0}), inventory);
    }
    return possible;
}

static void enqueue(KeelInventory *inventory, const KeelRecipe *recipe, const int32_t *spent) {
    KeelCraft craft = {.seconds_left = recipe->time};
    for (size_t i = 0; i < inventory->stacks.count; i++) {
        if (spent[i] > 0) {
            keel_array_add(&craft.inputs, keel_stack_split(&inventory->stacks.items[i], spent[i]));
        }
    }
    for (size_t i = 0; i < recipe->outputs.count; i++) {
        KeelItemCount output = recipe->outputs.items[i];
        keel_array_add(&craft.outputs, (KeelItemStack){.item = output.item, .count = output.count});
    }
    keel_array_add(&inventory->crafts, craft);
}

bool keel_craft_start(KeelInventory *inventory, const KeelRecipe *recipe, KeelName station,
                      KeelError *error) {
    if (!is_right_station(recipe, station)) {
        return keel_fail(error, KEEL_ERROR_INVALID, "the recipe needs the station \"%s\"",
                         keel_name_chars(recipe->station));
    }
    int32_t *spent = KEEL_NEW_ARRAY(int32_t, inventory->stacks.count);
    bool has_inputs = keel_match_inputs(inventory, recipe, spent, error);
    if (has_inputs) {
        enqueue(inventory, recipe, spent);
        keel_craft_advance(inventory, 0);
    }
    keel_free(spent);
    return has_inputs;
}

// Ends a craft by handing over `stacks`, which are its inputs or its outputs.
static bool settle(KeelInventory *inventory, size_t index, KeelItemStacks *stacks,
                   KeelError *error) {
    if (!keel_stacks_fit(inventory, stacks->items, stacks->count, error)) {
        return false;
    }
    for (size_t i = 0; i < stacks->count; i++) {
        keel_stack_put(inventory, stacks->items[i]);
    }
    keel_array_clear(stacks);
    keel_value_destroy(KEEL_TYPE(KeelCraft), &inventory->crafts.items[index]);
    keel_array_remove(&inventory->crafts, index);
    return true;
}

bool keel_craft_cancel(KeelInventory *inventory, int32_t index, KeelError *error) {
    if (index < 0 || (size_t)index >= inventory->crafts.count) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND, "the queue has no craft %d", index);
    }
    return settle(inventory, (size_t)index, &inventory->crafts.items[index].inputs, error);
}

size_t keel_craft_advance(KeelInventory *inventory, double seconds) {
    size_t finished = 0;
    for (; inventory->crafts.count > 0; finished++) {
        KeelCraft *craft = &inventory->crafts.items[0];
        seconds = seconds > 0 ? seconds : 0;
        if (craft->seconds_left > seconds + TIME_TOLERANCE) {
            craft->seconds_left -= seconds;
            break;
        }
        seconds -= craft->seconds_left;
        craft->seconds_left = 0;
        if (!settle(inventory, 0, &craft->outputs, NULL)) {
            break;
        }
    }
    return finished;
}
