// The books: what was made and used, and the summary at the end.
#include "town.h"

#include <statetree_items.h>

#include <inttypes.h>
#include <stdio.h>

KEEL_STRUCT()
typedef struct Account {
    KeelItemDefinition *item;
    int64_t made, used;
    /// Counted from the packs as the world ends.
    int64_t carried;
} Account;

KEEL_CLASS()
typedef struct Ledger {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(readonly)
    KEEL_ARRAY(Account) accounts;
    /// These too are counted as the world ends.
    KEEL_PROPERTY(readonly)
    int64_t villagers, hungry, coins;
    KEEL_PROPERTY(transient, hidden)
    Town *town;
} Ledger;

static Account *account_of(Ledger *ledger, KeelItemDefinition *item) {
    for (size_t i = 0; i < ledger->accounts.count; i++) {
        if (ledger->accounts.items[i].item == item) {
            return &ledger->accounts.items[i];
        }
    }
    keel_array_add(&ledger->accounts, (Account){.item = item});
    return &keel_array_last(&ledger->accounts);
}

KEEL_OBSERVER(event = Tally)
static void book(const Tally *tally, Ledger *ledger) {
    Account *account = account_of(ledger, tally->item);
    account->made += tally->made;
    account->used += tally->used;
}

KEEL_OBSERVER(event = KeelTreeItemUsed)
static void book_meal(const KeelTreeItemUsed *meal, Ledger *ledger) {
    account_of(ledger, meal->item)->used++;
}

static void count_carried_stacks(Ledger *ledger, const KeelItemStacks *stacks) {
    for (size_t i = 0; i < stacks->count; i++) {
        if (stacks->items[i].item) {
            account_of(ledger, stacks->items[i].item)->carried += stacks->items[i].count;
        }
    }
}

KEEL_OBSERVER(remove = Villager)
static void take_census(const Needs *needs, const KeelInventory *pack, Ledger *ledger) {
    ledger->villagers++;
    ledger->hungry += needs->hunger >= 1;
    ledger->coins += pack->money;
    count_carried_stacks(ledger, &pack->stacks);
    for (size_t i = 0; i < pack->crafts.count; i++) {
        count_carried_stacks(ledger, &pack->crafts.items[i].outputs);
    }
}

static void print_account(const Account *account, const Town *town) {
    int64_t stocked = 0;
    for (size_t i = 0; i < town->villages.count; i++) {
        stocked += keel_inventory_count(&town->villages.items[i].market, account->item);
    }
    printf("%-8s %9" PRId64 " %9" PRId64 " %9" PRId64 " %9" PRId64 "\n",
           account->item ? keel_item_id(account->item) : "?", account->made, account->used,
           account->carried, stocked);
}

// What is required starts earlier and ends later, so the markets are there for the summary.
KEEL_FUNCTION(override = keel_subsystem_initialize)
static void open_books(Ledger *ledger, KeelSubsystemCollection *collection) {
    ledger->town = keel_subsystems_require(collection, Town);
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void print_summary(Ledger *ledger) {
    if (ledger->villagers == 0) {
        return;
    }
    printf("After %.0f s, %" PRId64 " villagers in %zu villages have %" PRId64
           " coins, and %" PRId64 " are hungry.\n",
           keel_world_frame(keel_world_of(ledger))->time, ledger->villagers,
           ledger->town->villages.count, ledger->coins, ledger->hungry);
    printf("%-8s %9s %9s %9s %9s\n", "goods", "made", "used", "carried", "at market");
    for (size_t i = 0; i < ledger->accounts.count; i++) {
        print_account(&ledger->accounts.items[i], ledger->town);
    }
}

KEEL_PROCESSOR(phase = present)
static void show_books(const Ledger *ledger, KeelCanvas *canvas) {
    for (size_t i = 0; i < ledger->accounts.count; i++) {
        const Account *account = &ledger->accounts.items[i];
        keel_canvas_note(canvas, "%s: %" PRId64 " made, %" PRId64 " used",
                         account->item ? keel_item_id(account->item) : "?", account->made,
                         account->used);
    }
}
