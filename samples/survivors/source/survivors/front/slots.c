// Save slots. All the game's state is reflected, so a save is one request and a load another.
#include "front.h"

#include <keel/core/platform/file.h>

#include <stdio.h>

#define SLOTS 3

/// A save's header: what the menu shows of it, without loading it.
KEEL_STRUCT()
typedef struct Summary {
    KeelString night;
    int32_t seconds_left, level;
} Summary;

KEEL_STRUCT()
typedef struct Slot {
    KeelString path;
    /// What the slot holds, or what has gone wrong with it.
    KeelString note;
} Slot;

KEEL_CLASS()
typedef struct Shelf {
    KeelEngineSubsystem base;
    Slot slots[SLOTS];
} Shelf;

static Shelf *shelf_of(const Menu *menu) {
    return keel_engine_subsystem(keel_engine_of(menu), Shelf);
}

static void read_note(KeelEngine *engine, Slot *slot) {
    Summary summary = {0};
    KeelError error;
    keel_string_clear(&slot->note);
    if (!keel_file_exists(slot->path.chars)) {
        keel_string_set(&slot->note, "Empty");
    } else if (keel_save_read_header(engine, slot->path.chars, Summary, &summary, &error)) {
        keel_string_append_format(&slot->note, "%s, level %d, %d s to dawn",
                                  keel_string_chars(&summary.night), summary.level,
                                  summary.seconds_left);
    } else {
        keel_string_set(&slot->note, "Unreadable");
        keel_error_log(&error);
    }
    keel_string_free(&summary.night);
}

KEEL_FUNCTION()
static void note_outcome(Shelf *shelf, const KeelOutcome *outcome) {
    for (Slot *slot = shelf->slots; slot < shelf->slots + SLOTS; slot++) {
        if (keel_string_equal(&slot->path, &outcome->name)) {
            read_note(keel_engine_of(shelf), slot);
            keel_string_insert(&slot->note, 0, outcome->succeeded ? "" : "Failed. ");
        }
    }
    if (!outcome->succeeded) {
        keel_log(KEEL_LOG_ERROR, "%s", keel_string_chars(&outcome->cause));
    }
}

/// A loaded game waits for the player.
KEEL_FUNCTION()
static void pause_if_loaded(Shelf *shelf, const KeelOutcome *outcome) {
    if (outcome->succeeded) {
        open_page(keel_world_subsystem(keel_engine_world(keel_engine_of(shelf)), Menu), PAGE_PAUSE);
    }
}

KEEL_FUNCTION(override = keel_subsystem_should_create)
static bool shelf_is_wanted(const Shelf *shelf, const KeelObject *engine) {
    (void)shelf;
    return !keel_engine_is_headless(keel_engine_of(engine));
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void find_saves(Shelf *shelf, KeelSubsystemCollection *collection) {
    (void)collection;
    KeelEngine *engine = keel_engine_of(shelf);
    for (int i = 0; i < SLOTS; i++) {
        shelf->slots[i].path = keel_engine_save_folder(engine);
        keel_string_append_format(&shelf->slots[i].path, "/slot%d.keel", i + 1);
        read_note(engine, &shelf->slots[i]);
    }
    keel_multicast_add(&engine->game_saved, shelf, note_outcome);
    keel_multicast_add(&engine->game_loaded, shelf, note_outcome);
    keel_multicast_add(&engine->game_loaded, shelf, pause_if_loaded);
}

static void save(Menu *menu, int32_t index) {
    const Night *night = keel_world_subsystem(keel_world_of(menu), Night);
    const Hero *hero = keel_world_subsystem(keel_world_of(menu), Hero);
    Summary summary = {keel_string_borrow(keel_text_chars(&night->name)),
                       (int32_t)ceilf(night->seconds - night->elapsed), hero->vitals.level};
    Slot *slot = &shelf_of(menu)->slots[index];
    keel_string_set(&slot->note, "Saving");
    keel_game_request_save(keel_engine_of(menu), slot->path.chars,
                           KEEL_VALUE_AT(Summary, &summary));
}

static void load(Menu *menu, int32_t index) {
    keel_game_request_load(keel_engine_of(menu), shelf_of(menu)->slots[index].path.chars);
}

void list_slots(Menu *menu) {
    keel_string_set(&menu->title, menu->page == PAGE_SAVE ? "Save" : "Load");
    for (int32_t i = 0; i < SLOTS; i++) {
        Entry *entry = add_entry(menu, "", menu->page == PAGE_SAVE ? save : load, i);
        snprintf(entry->label, sizeof entry->label, "Slot %d", i + 1);
        snprintf(entry->detail, sizeof entry->detail, "%s", shelf_of(menu)->slots[i].note.chars);
    }
    add_entry(menu, "Back", open_page, PAGE_PAUSE);
}
