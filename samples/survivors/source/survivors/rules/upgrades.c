// Each level that the hero gains is a choice of three upgrades, which are items.
#include "rules.h"

static void offer_upgrades(Hero *hero, KeelRandom *random) {
    KeelItemList upgrades = keel_items_with(keel_item_database(hero), Upgrade);
    for (size_t i = 0; i < upgrades.count; i++) {
        if (keel_inventory_count(&hero->inventory, upgrades.items[i]) <
            upgrades.items[i]->max_stack) {
            uint32_t place = keel_random_below(random, (uint32_t)hero->offers.count + 1);
            keel_array_insert(&hero->offers, place, upgrades.items[i]);
        }
    }
    if (hero->offers.count > OFFERS) {
        keel_array_resize(&hero->offers, OFFERS);
    }
}

KEEL_PROCESSOR(phase = frame_end)
static void gain_level(Hero *hero, const Night *night, KeelRandom *random) {
    KeelVitals *vitals = &hero->vitals;
    if (night->fate == FATE_OPEN && vitals->mana >= vitals->max_mana && hero->offers.count == 0) {
        vitals->level++;
        vitals->mana = 0;
        vitals->max_mana = floor(vitals->max_mana * 1.09 + 4);
        offer_upgrades(hero, random);
    }
}

KEEL_PROCESSOR(phase = start_physics, after = take_controls, before = sum_powers)
static void take_upgrade(Hero *hero) {
    Order order = hero->controls.order;
    if (order >= ORDER_TAKE_FIRST && order < ORDER_TAKE_FIRST + hero->offers.count) {
        keel_inventory_add(&hero->inventory, hero->offers.items[order - ORDER_TAKE_FIRST], 1, NULL);
        keel_array_clear(&hero->offers);
    }
}

// Summed anew in each frame, so an edit to an item's bonus shows at once.
KEEL_PROCESSOR(phase = start_physics, before = walk)
static void sum_powers(Hero *hero) {
    hero->powers = (Powers){1, 1, 1, 1, 1};
    for (size_t i = 0; i < hero->inventory.stacks.count; i++) {
        const KeelItemStack *stack = &hero->inventory.stacks.items[i];
        const Upgrade *upgrade = keel_item_capability(stack->item, Upgrade);
        if (upgrade) {
            float rank = (float)stack->count;
            hero->powers.might += upgrade->bonus.might * rank;
            hero->powers.haste += upgrade->bonus.haste * rank;
            hero->powers.reach += upgrade->bonus.reach * rank;
            hero->powers.pace += upgrade->bonus.pace * rank;
            hero->powers.pull += upgrade->bonus.pull * rank;
        }
    }
}
