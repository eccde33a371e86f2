#include "economy.h"

#include <keel/core/map.h>
#include <keel/core/memory.h>

typedef struct Survey {
    const Catalogue *catalogue;
    Economy economy;
    KEEL_MAP(KeelName, size_t) items, tags; ///< Their goods.
} Survey;

static size_t good_of_item(const Survey *survey, const KeelItemDefinition *item) {
    return *keel_map_find(&survey->items, item->base.id);
}

static void add_exchange(Survey *survey, ActionKind kind, size_t item, Flow taken, Flow given) {
    Action action = {.kind = kind, .item = item};
    keel_array_add(&action.flows, taken);
    keel_array_add(&action.flows, given);
    keel_array_add(&survey->economy.actions, action);
}

static size_t good_of_tag(Survey *survey, KeelGameplayTag tag, size_t asker) {
    Economy *economy = &survey->economy;
    KeelItemList tagged = keel_items_tagged(survey->catalogue->database, tag);
    if (tagged.count == 0) {
        keel_errors_add(&economy->broken, KEEL_ERROR_NOT_FOUND, (KeelPlace){0},
                        "a recipe of \"%s\" takes the tag \"%s\", which no item has",
                        economy->goods.items[asker].chars, keel_name_chars(tag.name));
    }
    size_t *good = keel_map_find_or_add(&survey->tags, tag.name);
    if (*good == 0) {
        *good = economy->goods.count;
        keel_array_add(&economy->goods, keel_string_format("any %s", keel_name_chars(tag.name)));
        for (size_t i = 0; i < tagged.count; i++) {
            size_t item = good_of_item(survey, tagged.items[i]);
            add_exchange(survey, ACTION_USE_AS_TAG, item, (Flow){item, -1}, (Flow){*good, 1});
        }
    }
    return *good;
}

static void add_recipe(Survey *survey, size_t item, const KeelRecipe *recipe) {
    Action action = {.kind = ACTION_CRAFT, .item = item, .station = recipe->station};
    for (size_t i = 0; i < recipe->inputs.count; i++) {
        const KeelIngredient *input = &recipe->inputs.items[i];
        size_t good =
            input->item ? good_of_item(survey, input->item) : good_of_tag(survey, input->tag, item);
        keel_array_add(&action.flows, (Flow){good, -input->count});
    }
    for (size_t i = 0; i < recipe->outputs.count; i++) {
        const KeelItemCount *output = &recipe->outputs.items[i];
        keel_array_add(&action.flows, (Flow){good_of_item(survey, output->item), output->count});
    }
    keel_array_add(&survey->economy.actions, action);
}

static void add_capability(Survey *survey, size_t item, const KeelItemCapability *capability) {
    size_t money = survey->economy.money;
    const KeelCraftable *craftable = keel_object_cast(capability, KeelCraftable);
    const KeelBuyable *buyable = keel_object_cast(capability, KeelBuyable);
    const KeelSellable *sellable = keel_object_cast(capability, KeelSellable);
    for (size_t i = 0; craftable && i < craftable->recipes.count; i++) {
        add_recipe(survey, item, &craftable->recipes.items[i]);
    }
    if (buyable) {
        add_exchange(survey, ACTION_BUY, item, (Flow){money, (double)-buyable->price},
                     (Flow){item, 1});
    }
    if (sellable) {
        add_exchange(survey, ACTION_SELL, item, (Flow){item, -1},
                     (Flow){money, (double)sellable->price});
    }
}

Economy economy_of(const Catalogue *catalogue) {
    KeelItemList items = catalogue->items;
    Survey survey = {.catalogue = catalogue, .economy.money = items.count};
    for (size_t i = 0; i < items.count; i++) {
        keel_map_add(&survey.items, items.items[i]->base.id, i);
        keel_array_add(&survey.economy.goods, keel_string(keel_item_id(items.items[i])));
    }
    keel_array_add(&survey.economy.goods, keel_string("money"));
    for (size_t i = 0; i < items.count; i++) {
        for (size_t next = 0; next < items.items[i]->capabilities.count; next++) {
            add_capability(&survey, i, items.items[i]->capabilities.items[next]);
        }
    }
    keel_map_free(&survey.items);
    keel_map_free(&survey.tags);
    return survey.economy;
}

void economy_free(Economy *economy) {
    for (size_t i = 0; i < economy->actions.count; i++) {
        keel_array_free(&economy->actions.items[i].flows);
    }
    keel_array_free(&economy->actions);
    keel_array_free(&economy->broken);
    keel_strings_free(&economy->goods);
}

bool action_is_supplied(const Action *action, const bool *present) {
    for (size_t i = 0; i < action->flows.count; i++) {
        if (action->flows.items[i].amount < 0 && !present[action->flows.items[i].good]) {
            return false;
        }
    }
    return true;
}

bool action_mark_given(const Action *action, bool *marks, bool mark) {
    bool changed = false;
    for (size_t i = 0; i < action->flows.count; i++) {
        Flow flow = action->flows.items[i];
        if (flow.amount > 0 && marks[flow.good] != mark) {
            marks[flow.good] = mark;
            changed = true;
        }
    }
    return changed;
}

bool *economy_find_obtainable(const Economy *economy) {
    bool *obtainable = KEEL_NEW_ARRAY(bool, economy->goods.count);
    for (size_t good = 0; good <= economy->money; good++) {
        obtainable[good] = true;
    }
    for (size_t i = 0; i < economy->actions.count; i++) {
        if (economy->actions.items[i].kind == ACTION_CRAFT) {
            action_mark_given(&economy->actions.items[i], obtainable, false);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < economy->actions.count; i++) {
            const Action *action = &economy->actions.items[i];
            changed |= action_is_supplied(action, obtainable) &&
                       action_mark_given(action, obtainable, true);
        }
    }
    return obtainable;
}
