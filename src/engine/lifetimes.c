#include "engine/lifetimes.h"

#include "engine/game_instance_state.h"

KEEL_FUNCTION(override = keel_object_report_references, hidden)
static void keel_engine_report(KeelEngine *engine, KeelReferences *references) {
    KEEL_SUPER(keel_engine_report)(engine, references);
    Engine *state = engine->state;
    if (state) {
        keel_subsystems_report(&state->subsystems, references);
        keel_subsystems_report(&state->editor_subsystems, references);
        keel_references_add_pointers(references, &state->game, 1, "game_instance");
        keel_references_add_pointers(references, (void *)&state->level, 1, "level");
        keel_references_add_pointers(references, &state->world, 1, "world");
    }
}

static void start_collection(KeelEngine *engine, KeelSubsystemCollection *collection,
                             const KeelType *base) {
    keel_subsystems_initialize(
        collection, &(KeelSubsystemsDesc){.owner = engine, .base = base, .owner_traced = true});
}

void keel_lifetimes_start_engine(KeelEngine *engine) {
    Engine *state = engine->state;
    start_collection(engine, &state->subsystems, KEEL_TYPE(KeelEngineSubsystem));
    if (state->world_desc.runs_on & KEEL_RUNS_ON_EDITOR) {
        start_collection(engine, &state->editor_subsystems, KEEL_TYPE(KeelEditorSubsystem));
    }
}

void keel_lifetimes_start_game(KeelEngine *engine) {
    Engine *state = engine->state;
    state->game = keel_object_new(engine, KeelGameInstance);
    keel_game_instance_start(state->game, state->world_desc.runs_on &
                                              (KEEL_RUNS_ON_STANDALONE | KEEL_RUNS_ON_CLIENT));
}

void keel_lifetimes_tick(KeelEngine *engine) {
    Engine *state = engine->state;
    float seconds = (float)state->world_desc.frame_seconds;
    keel_subsystems_tick(&state->subsystems, seconds);
    keel_subsystems_tick(&state->editor_subsystems, seconds);
    keel_game_instance_tick(state->game, seconds);
}

void keel_lifetimes_end(KeelEngine *engine) {
    Engine *state = engine->state;
    keel_world_destroy(state->world);
    state->world = NULL;
    keel_game_instance_end(state->game);
    state->game = NULL;
    keel_subsystems_deinitialize(&state->editor_subsystems);
    keel_subsystems_deinitialize(&state->subsystems);
}

static void end_leaving(Engine *state, KeelTypeList leaving, KeelSubsystemList *reached) {
    const KeelClassChange change = {.leaving = leaving, .reached = reached};
    keel_world_refresh_subsystems(state->world, &change);
    keel_game_instance_refresh(state->game, &change);
    keel_subsystems_refresh(&state->editor_subsystems, &change);
    keel_subsystems_refresh(&state->subsystems, &change);
}

static void start_arrivals(Engine *state) {
    const KeelClassChange change = {.has_arrivals = true};
    keel_subsystems_refresh(&state->subsystems, &change);
    keel_subsystems_refresh(&state->editor_subsystems, &change);
    keel_game_instance_refresh(state->game, &change);
    keel_world_refresh_subsystems(state->world, &change);
}

void keel_lifetimes_refresh(KeelEngine *engine, const KeelClassChange *change) {
    if (change->leaving.count > 0 || change->reached) {
        end_leaving(engine->state, change->leaving, change->reached);
    }
    if (change->has_arrivals) {
        start_arrivals(engine->state);
    }
}

void *keel_engine_subsystem_type(const KeelEngine *engine, const KeelType *type) {
    return engine ? keel_subsystems_get_type(&engine->state->subsystems, type) : NULL;
}

void *keel_editor_subsystem_type(const KeelEngine *engine, const KeelType *type) {
    return engine ? keel_subsystems_get_type(&engine->state->editor_subsystems, type) : NULL;
}

KeelGameInstance *keel_engine_game_instance(const KeelEngine *engine) {
    return engine->state->game;
}
