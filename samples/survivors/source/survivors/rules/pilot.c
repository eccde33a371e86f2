// Each frame's controls come from the player, a recording or the bot, and can be recorded.
#include "rules.h"

#include <inttypes.h>

Pilot *pilot_of(const void *object) {
    return keel_game_instance_subsystem(keel_game_instance_of(object), Pilot);
}

bool is_played_by_hand(const Pilot *pilot) {
    return !pilot->bot && pilot->replay.length == 0;
}

static Controls take_wish(Pilot *pilot) {
    Controls controls = pilot->wish;
    pilot->wish.order = ORDER_NONE; // An order counts once, however many frames a tick has.
    return controls;
}

static Controls replay(Pilot *pilot, uint64_t frame) {
    const Turn *turns = pilot->replayed.turns.items;
    while (pilot->turns_replayed < pilot->replayed.turns.count &&
           turns[pilot->turns_replayed].frame <= frame) {
        pilot->turns_replayed++;
    }
    return pilot->turns_replayed ? turns[pilot->turns_replayed - 1].controls : (Controls){0};
}

static void record(Recording *recording, Controls controls) {
    if (recording->turns.count == 0 ||
        !keel_value_equal(KEEL_TYPE(Controls), &controls,
                          &keel_array_last(&recording->turns).controls)) {
        keel_array_add(&recording->turns, (Turn){recording->frames, controls});
    }
    recording->frames++;
}

/// Notes how the game starts, and refuses to replay what started otherwise.
static void note_start(Pilot *pilot, const KeelWorld *world) {
    KeelEngine *engine = keel_engine_of(world);
    Recording *now = &pilot->recorded, *then = &pilot->replayed;
    now->level = keel_engine_level(engine);
    now->seed = keel_world_seed(world);
    if (pilot->replay.length > 0 && (now->seed != then->seed || now->level != then->level)) {
        KeelError error;
        keel_fail_at(&error, KEEL_ERROR_INVALID, (KeelPlace){.file = pilot->replay.chars},
                     "this game started differently; replay it with --level %s --seed %" PRIu64,
                     keel_name_chars(then->level->base.id), then->seed);
        keel_engine_fail(engine, &error);
    }
}

KEEL_PROCESSOR(serial, phase = start_physics)
static void take_controls(Hero *hero, const Night *night, const KeelSpatialGrid *grid) {
    Pilot *pilot = pilot_of(hero);
    if (pilot->recorded.frames == 0) {
        note_start(pilot, keel_world_of(hero));
    }
    hero->controls = pilot->replay.length > 0 ? replay(pilot, pilot->recorded.frames)
                     : pilot->bot             ? ask_bot(hero, night, grid)
                                              : take_wish(pilot);
    record(&pilot->recorded, hero->controls);

    bool is_over = night->fate == FATE_LOST || (night->fate == FATE_WON && !night->next);
    if (is_over && pilot->replay.length == 0 && keel_engine_is_headless(keel_engine_of(hero))) {
        keel_engine_quit(keel_engine_of(hero));
    }
}
