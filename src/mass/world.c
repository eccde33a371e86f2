#include <keel/mass/world.h>

#include "mass/observers.h"
#include "mass/phase.h"

#include <keel/core/memory.h>

void keel_world_refuse(const KeelWorld *world, const char *call) {
    KEEL_REQUIRE(world, "%s: the KeelWorld is null", call);
    KEEL_REQUIRE(world->state, "%s: the KeelWorld has been destroyed", call);
    KEEL_REQUIRE(world->state->activity != ACTIVITY_STARTING,
                 "%s: the KeelWorld's subsystems are still being initialised; override "
                 "keel_world_subsystem_post_initialize instead",
                 call);
    keel_panic("%s: the KeelWorld cannot be changed directly from %s; take a KeelCommands * and "
               "use the keel_commands_ functions",
               call, world->state->activity == ACTIVITY_PROCESSING ? "a processor" : "an observer");
}

/// The state, for a call that cannot be made from anything that the world itself has called.
static World *resting_state(const KeelWorld *world, const char *call) {
    World *state = keel_world_state(world, call);
    KEEL_REQUIRE(state->activity == ACTIVITY_IDLE && !state->stepping && !state->ended,
                 "%s: the KeelWorld is busy; call it between frames", call);
    return state;
}

static KeelWorldDesc with_defaults(const KeelWorldDesc *given) {
    KeelWorldDesc desc = given ? *given : (KeelWorldDesc){0};
    KEEL_REQUIRE(desc.frame_seconds >= 0, "KeelWorldDesc.frame_seconds is %g; it must be positive",
                 desc.frame_seconds);
    desc.frame_seconds = desc.frame_seconds > 0 ? desc.frame_seconds : 1.0 / 60;
    desc.runs_on = desc.runs_on ? desc.runs_on : KEEL_RUNS_ON_STANDALONE;
    return desc;
}

static Schedule *create_schedule(const void *heap, const KeelWorldDesc *desc,
                                 const Functions *added, KeelError *error) {
    return keel_schedule_create(&(ScheduleDesc){heap, desc->runs_on, desc->unfused, added}, error);
}

static void attach_steps(KeelWorld *world) {
    const Steps *steps = &world->state->schedule->steps;
    for (size_t i = 0; i < steps->count; i++) {
        keel_step_attach(steps->items[i], world);
    }
}

static World *create_state(const KeelWorldDesc *desc, Schedule *schedule) {
    World *state = KEEL_NEW(World);
    state->desc = *desc;
    state->desc.subsystems = NULL;
    state->desc.subsystem_count = 0;
    state->schedule = schedule;
    state->frame.delta = (float)desc->frame_seconds;
    state->storage.clock = 1;
    state->worker_count = keel_tasks_thread_count(desc->tasks);
    state->workers = KEEL_NEW_ARRAY(KeelCommands, state->worker_count);
    for (uint32_t i = 0; i < state->worker_count; i++) {
        keel_command_buffer_init(&state->workers[i], &state->storage.shared);
    }
    for (size_t i = 0; i < KEEL_COUNT(state->reaction_buffers); i++) {
        keel_command_buffer_init(&state->reaction_buffers[i], &state->storage.shared);
    }
    state->reactions = &state->reaction_buffers[0];
    return state;
}

static void free_state(World *state) {
    for (uint32_t i = 0; i < state->worker_count; i++) {
        keel_command_buffer_free(&state->workers[i]);
    }
    for (size_t i = 0; i < KEEL_COUNT(state->reaction_buffers); i++) {
        keel_command_buffer_free(&state->reaction_buffers[i]);
    }
    keel_free(state->workers);
    keel_array_free(&state->segments);
    keel_array_free(&state->added);
    keel_recipes_free(&state->recipes);
    keel_storage_free(&state->storage);
    keel_schedule_destroy(state->schedule);
    keel_free(state);
}

static void tell_subsystems(World *state, void (*hook)(KeelWorldSubsystem *)) {
    bool was_stepping = state->stepping;
    state->stepping = true;
    for (size_t i = 0; i < keel_subsystems_count(&state->subsystems); i++) {
        hook((KeelWorldSubsystem *)keel_subsystems_at(&state->subsystems, i));
    }
    state->stepping = was_stepping;
}

KeelWorld *keel_world_create(void *outer, const KeelWorldDesc *desc, KeelError *error) {
    KeelWorldDesc settings = with_defaults(desc);
    Schedule *schedule = create_schedule(outer, &settings, NULL, error);
    if (!schedule) {
        return NULL;
    }
    KeelWorld *world = keel_object_new(outer, KeelWorld);
    World *state = world->state = create_state(&settings, schedule);

    state->activity = ACTIVITY_STARTING;
    keel_subsystems_initialize(&state->subsystems,
                               &(KeelSubsystemsDesc){.owner = world,
                                                     .base = KEEL_TYPE(KeelWorldSubsystem),
                                                     .templates = settings.subsystems,
                                                     .template_count = settings.subsystem_count});
    attach_steps(world);
    state->activity = ACTIVITY_IDLE;
    tell_subsystems(state, keel_world_subsystem_post_initialize);
    return world;
}

bool keel_world_check(const void *outer, const KeelWorldDesc *desc, KeelError *error) {
    KeelWorldDesc settings = with_defaults(desc);
    Schedule *schedule = create_schedule(outer, &settings, NULL, error);
    bool ok = schedule != NULL;
    keel_schedule_destroy(schedule);
    return ok;
}

// Every observer sees the whole world still there. What they ask for is dropped with it.
static void end_entities(World *state) {
    const Notice notice = {.trigger = TRIGGER_REMOVE, .cause = KEEL_CAUSE_WORLD_END};
    for (size_t i = 0; i < state->storage.populated.count; i++) {
        const Archetype *archetype = state->storage.populated.items[i];
        for (size_t k = 0; k < archetype->chunks.count; k++) {
            Chunk *chunk = archetype->chunks.items[k];
            keel_observers_notify(state, &notice, (Rows){chunk, 0, chunk->count});
            keel_command_buffer_clear(state->reactions);
        }
    }
    state->ended = true;
    keel_storage_clear(&state->storage);
}

void keel_world_destroy(KeelWorld *world) {
    if (!world) {
        return;
    }
    World *state = resting_state(world, "keel_world_destroy");
    end_entities(state);
    keel_subsystems_deinitialize(&state->subsystems);
    free_state(state);
    world->state = NULL;
}

void keel_world_begin_play(KeelWorld *world) {
    World *state = resting_state(world, "keel_world_begin_play");
    if (!state->playing) {
        state->playing = true;
        tell_subsystems(state, keel_world_subsystem_begin_play);
    }
}

static World *begin_stepping(KeelWorld *world, const char *call) {
    World *state = resting_state(world, call);
    if (!state->playing) {
        keel_world_begin_play(world);
    }
    state->stepping = true;
    return state;
}

void keel_world_step(KeelWorld *world) {
    World *state = begin_stepping(world, "keel_world_step");
    for (KeelPhase phase = KEEL_PHASE_PRE_PHYSICS; phase <= KEEL_PHASE_FRAME_END; phase++) {
        keel_phase_run(state, phase);
    }
    for (size_t i = 0; i < keel_subsystems_count(&state->subsystems); i++) {
        keel_world_subsystem_tick((KeelWorldSubsystem *)keel_subsystems_at(&state->subsystems, i),
                                  &state->frame);
    }
    keel_shared_values_sweep(&state->storage.shared);
    state->observer_calls = 0;
    state->frame.number++;
    state->frame.time = (double)state->frame.number * state->desc.frame_seconds;
    state->stepping = false;
}

static void run_in_real_time(World *state, KeelPhase phase, float seconds, float alpha) {
    KeelFrame fixed = state->frame;
    state->frame.delta = seconds;
    state->frame.alpha = alpha;
    keel_phase_run(state, phase);
    state->frame = fixed;
    state->stepping = false;
}

void keel_world_input(KeelWorld *world, float seconds) {
    run_in_real_time(begin_stepping(world, "keel_world_input"), KEEL_PHASE_INPUT, seconds, 0);
}

void keel_world_present(KeelWorld *world, float seconds, float alpha) {
    run_in_real_time(begin_stepping(world, "keel_world_present"), KEEL_PHASE_PRESENT, seconds,
                     alpha);
}

static void replace_schedule(KeelWorld *world, Schedule *schedule) {
    World *state = world->state;
    const Steps *old_steps = &state->schedule->steps;
    for (size_t i = 0; i < schedule->steps.count; i++) {
        Step *step = schedule->steps.items[i];
        for (size_t k = 0; step->changed.count > 0 && k < old_steps->count; k++) {
            if (old_steps->items[k]->function == step->function) {
                step->last_run = old_steps->items[k]->last_run;
            }
        }
    }
    for (size_t i = 0; i < state->storage.archetypes.count; i++) {
        keel_archetype_forget_matches(state->storage.archetypes.values[i]);
    }
    keel_schedule_destroy(state->schedule);
    state->schedule = schedule;
    attach_steps(world);
}

bool keel_world_add_processor(KeelWorld *world, const char *name, KeelError *error) {
    World *state = keel_world_idle_state(world, "keel_world_add_processor");
    const KeelFunction *function = keel_function_find(name, error);
    if (!function) {
        return false;
    }
    if (function->role != KEEL_ROLE_PROCESSOR && function->role != KEEL_ROLE_OBSERVER) {
        return keel_fail(error, KEEL_ERROR_TYPE, "'%s' is not a processor or an observer", name);
    }
    keel_array_add(&state->added, function);
    Schedule *schedule = create_schedule(world, &state->desc, &state->added, error);
    if (!schedule) {
        state->added.count--;
        return false;
    }
    replace_schedule(world, schedule);
    return true;
}

const KeelFrame *keel_world_frame(const KeelWorld *world) {
    return &keel_world_state(world, "keel_world_frame")->frame;
}

uint64_t keel_world_seed(const KeelWorld *world) {
    return keel_world_state(world, "keel_world_seed")->desc.seed;
}

KeelTasks *keel_world_tasks(const KeelWorld *world) {
    return keel_world_state(world, "keel_world_tasks")->desc.tasks;
}

void *keel_world_subsystem_type(const KeelWorld *world, const KeelType *type) {
    return world && world->state ? keel_subsystems_get_type(&world->state->subsystems, type) : NULL;
}

KeelWorld *keel_world_of(const void *object) {
    return keel_object_enclosing(object, KeelWorld);
}
