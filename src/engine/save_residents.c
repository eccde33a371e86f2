#include "engine/save_residents.h"

#include "engine/engine_state.h"
#include "engine/game_instance_state.h"
#include "mass/world_state.h"

#include <keel/reflect/migrate.h>

#include <string.h>

static void add(Residents *residents, const char *key, Resident resident) {
    keel_map_add(residents, keel_string_borrow(key), resident);
}

static void add_by_class(Residents *residents, const char *owner, Resident resident) {
    KeelString key = keel_string_format("%s/%s", owner, keel_object_type(resident.object)->name);
    add(residents, key.chars, resident);
    keel_string_free(&key);
}

static void add_subsystems(Residents *residents, const char *owner,
                           const KeelSubsystemCollection *subsystems, Scope scope) {
    for (size_t i = 0; i < keel_subsystems_count(subsystems); i++) {
        add_by_class(residents, owner, (Resident){keel_subsystems_at(subsystems, i), scope});
    }
}

static void add_game(Residents *residents, KeelGameInstance *game) {
    add(residents, "game", (Resident){game, SCOPE_NONE});
    add_subsystems(residents, "game", keel_game_instance_subsystems(game), SCOPE_GAME);
    for (size_t i = 0; i < keel_game_instance_player_count(game); i++) {
        KeelLocalPlayer *player = keel_game_instance_player_at(game, i);
        KeelString key = keel_string_format("player%zu", i);
        add(residents, key.chars, (Resident){player, SCOPE_GAME});
        add_subsystems(residents, key.chars, &player->subsystems, SCOPE_GAME);
        keel_string_free(&key);
    }
}

Residents keel_residents_list(KeelWorld *world) {
    Residents residents = {0};
    const KeelEngine *engine = keel_engine_of(world);
    if (engine && engine->state->game) {
        add_subsystems(&residents, "engine", &engine->state->subsystems, SCOPE_NONE);
        add_subsystems(&residents, "editor", &engine->state->editor_subsystems, SCOPE_NONE);
        add_game(&residents, engine->state->game);
    }
    add(&residents, "world", (Resident){world, SCOPE_NONE});
    add_subsystems(&residents, "world", &world->state->subsystems, SCOPE_WORLD);
    const Steps *steps = &world->state->schedule->steps;
    for (size_t i = 0; i < steps->count; i++) {
        const Step *step = steps->items[i];
        Scope scope = step->candidate.phase <= KEEL_PHASE_FRAME_END ? SCOPE_WORLD : SCOPE_NONE;
        if (step->object) {
            add_by_class(&residents, "processor", (Resident){step->object, scope});
        }
    }
    return residents;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool keel_residents_is_processor(const char *key) {
    return starts_with(key, "processor/");
}

Scope keel_residents_scope(const char *key) {
    if (starts_with(key, "world/") || keel_residents_is_processor(key)) {
        return SCOPE_WORLD;
    }
    return starts_with(key, "game/") || starts_with(key, "player") ? SCOPE_GAME : SCOPE_NONE;
}

KeelString keel_residents_rekey(const char *key, const KeelType *type) {
    const char *slash = strchr(key, '/');
    return slash && !keel_type_is_stand_in(type)
               ? keel_string_format("%.*s/%s", (int)(slash - key), key, type->name)
               : keel_string(key);
}

KeptObjects *keel_residents_kept(KeelWorld *world, Scope scope) {
    return scope == SCOPE_GAME ? &keel_engine_of(world)->state->kept : &world->state->kept;
}
