// What each menu offers, and what choosing it does.
#include "front.h"

#include <stdio.h>

void open_page(Menu *menu, int32_t page) {
    menu->page = (Page)page;
    menu->selected = 0;
}

/// A choice that changes the game goes through the pilot, so that it is recorded.
static void give_order(Menu *menu, int32_t order) {
    pilot_of(menu)->wish.order = (Order)order;
    open_page(menu, PAGE_NONE);
}

static void quit(Menu *menu, int32_t unused) {
    (void)unused;
    keel_engine_quit(keel_engine_of(menu));
}

Entry *add_entry(Menu *menu, const char *label, Choice *choose, int32_t argument) {
    Entry *entry = &menu->entries[menu->count++];
    *entry = (Entry){.choose = choose, .argument = argument};
    snprintf(entry->label, sizeof entry->label, "%s", label);
    return entry;
}

static void list_offers(Menu *menu, const Hero *hero) {
    keel_string_set(&menu->title, "Level up");
    for (int32_t i = 0; i < (int32_t)hero->offers.count && i < OFFERS; i++) {
        const KeelItemDefinition *item = hero->offers.items[i];
        const Upgrade *upgrade = keel_item_capability(item, Upgrade);
        Entry *entry = add_entry(menu, "", give_order, ORDER_TAKE_FIRST + i);
        entry->icon = icon_of(item);
        snprintf(entry->label, sizeof entry->label, "%s %d", keel_text_chars(&item->name),
                 (int)keel_inventory_count(&hero->inventory, item) + 1);
        snprintf(entry->detail, sizeof entry->detail, "%s",
                 upgrade ? keel_text_chars(&upgrade->summary) : "");
    }
}

static void list_ending(Menu *menu, const Night *night) {
    keel_string_set(&menu->title, night->fate == FATE_LOST ? "The horde has you"
                                  : night->next            ? "Dawn"
                                                           : "You survived");
    if (night->fate == FATE_WON && night->next) {
        add_entry(menu, "On to the next night", give_order, ORDER_GO_ON);
    }
    add_entry(menu, "Play this night again", give_order, ORDER_RETRY);
    add_entry(menu, "Quit", quit, 0);
}

static void list_pause(Menu *menu) {
    keel_string_set(&menu->title, "Paused");
    add_entry(menu, "Resume", open_page, PAGE_NONE);
    add_entry(menu, "Save", open_page, PAGE_SAVE);
    if (is_played_by_hand(pilot_of(menu))) {
        if (pilot_of(menu)->record.length == 0) { // No recording could replay a load.
            add_entry(menu, "Load", open_page, PAGE_LOAD);
        }
        add_entry(menu, "Start this night again", give_order, ORDER_RETRY);
    }
    add_entry(menu, "Quit", quit, 0);
}

void list_entries(Menu *menu, const Hero *hero, const Night *night) {
    const Pilot *pilot = pilot_of(menu);
    bool has_decided = pilot->wish.order != ORDER_NONE || !is_played_by_hand(pilot);
    keel_string_set(&menu->title, keel_text_chars(&night->name));
    menu->count = 0;
    if (menu->page == PAGE_PAUSE) {
        list_pause(menu);
    } else if (menu->page != PAGE_NONE) {
        list_slots(menu);
    } else if (!has_decided && night->fate != FATE_OPEN) {
        list_ending(menu, night);
    } else if (!has_decided && hero->offers.count > 0) {
        list_offers(menu, hero);
    }
}
