// How an engine starts and ends.
#include "engine/level_spawn.h"
#include "engine/lifetimes.h"

#include <keel/core/memory.h>
#include <keel/core/suggest.h>
#include <keel/object/heap.h>
#include <keel/serial/content.h>

#include <math.h>

#define DEFAULT_FRAME_SECONDS (1.0 / 60)
#define DEFAULT_MAX_FRAMES_PER_TICK 8

/// An engine that is starting.
typedef struct Start {
    const KeelEngineDesc *desc;
    KeelEngine *engine;
    const KeelLevel *level;
    KeelErrors errors;
    KeelError error; ///< For the calls that report only one.
} Start;

static bool keep_error(Start *start) {
    keel_array_add(&start->errors, start->error);
    return false;
}

static KeelEngine *create_root(const KeelEngineDesc *desc) {
    KEEL_REQUIRE(desc->frame_seconds >= 0 && isfinite(desc->frame_seconds),
                 "keel_engine_create: KeelEngineDesc.frame_seconds is %g; it must be positive",
                 desc->frame_seconds);
    KeelEngine *engine = keel_heap_create(KEEL_TYPE(KeelEngine));
    Engine *state = engine->state = KEEL_NEW(Engine);
    state->tasks = keel_tasks_create(&desc->tasks);
    state->world_desc = (KeelWorldDesc){
        .seed = desc->seed,
        .frame_seconds = desc->frame_seconds > 0 ? desc->frame_seconds : DEFAULT_FRAME_SECONDS,
        .tasks = state->tasks,
        .runs_on = desc->runs_on ? desc->runs_on : KEEL_RUNS_ON_STANDALONE,
        .unfused = desc->unfused,
        .profiler = desc->profiler,
    };
    state->headless = desc->headless;
    state->time_scale = 1;
    state->max_frames_per_tick =
        desc->max_frames_per_tick ? desc->max_frames_per_tick : DEFAULT_MAX_FRAMES_PER_TICK;
    state->last_frame = UINT64_MAX;
    return engine;
}

static bool load_code(Start *start) {
    const KeelEngineDesc *desc = start->desc;
    if (!keel_type_register_pending(&start->error)) {
        return keep_error(start);
    }
    start->engine = create_root(desc);
    Engine *state = start->engine->state;
    if (desc->project) {
        state->project = keel_project_load(desc->project, desc->engine_plugins, &start->errors);
        if (!state->project) {
            return false;
        }
    }
    state->modules = keel_modules_load(state->project, desc->libraries, &start->error);
    if (!state->modules) {
        return keep_error(start);
    }
    for (size_t i = 0; i < keel_modules_count(state->modules); i++) {
        keel_heap_admit(start->engine, keel_modules_at(state->modules, i));
    }
    keel_modules_start(state->modules);
    return true;
}

static bool load_content(Start *start) {
    const KeelProject *project = start->engine->state->project;
    KEEL_ARRAY(const char *) folders = {0};
    for (size_t i = 0; project && i < project->content_folders.count; i++) {
        keel_array_add(&folders, keel_string_chars(&project->content_folders.items[i]));
    }
    KeelContentDesc content = {.outer = start->engine,
                               .folders = folders.items,
                               .folder_count = folders.count,
                               .defaults = project ? project->defaults : NULL,
                               .settings = start->desc->settings,
                               .setting_count = start->desc->setting_count};
    bool ok = keel_content_load(&content, &start->errors);
    keel_array_free(&folders);
    return ok;
}

static bool check_position(Start *start) {
    const KeelProject *project = start->engine->state->project;
    if (!project || !project->position) {
        return true;
    }
    const KeelType *type = keel_type_find(project->position);
    if (type && (type->flags & KEEL_TYPE_FRAGMENT)) {
        start->engine->state->world_desc.position = type;
        return true;
    }
    KeelSuggestion suggestion = {.wanted = project->position};
    KeelTypeList types = keel_type_list_all();
    for (size_t i = 0; i < types.count; i++) {
        if (types.items[i]->flags & KEEL_TYPE_FRAGMENT) {
            keel_suggestion_consider(&suggestion, types.items[i]->name);
        }
    }
    keel_free(types.items);
    return keel_errors_add(&start->errors, KEEL_ERROR_NOT_FOUND, project->position_place,
                           "\"position\" is \"%s\", but no fragment has that name%s",
                           project->position, keel_suggestion_text(&suggestion));
}

static bool find_level(Start *start) {
    const KeelProject *project = start->engine->state->project;
    bool from_project = !start->desc->level && project;
    const char *id = from_project ? project->level : start->desc->level;
    start->level = id ? keel_asset_find(start->engine, KeelLevel, id) : NULL;
    if (!id || start->level) {
        return true;
    }
    KeelSuggestion suggestion = {.wanted = id};
    for (size_t i = 0; i < keel_asset_count(start->engine); i++) {
        const KeelAsset *asset = keel_asset_at(start->engine, i);
        if (keel_object_is(asset, KeelLevel)) {
            keel_suggestion_consider(&suggestion, keel_name_chars(asset->id));
        }
    }
    return keel_errors_add(
        &start->errors, KEEL_ERROR_NOT_FOUND, from_project ? project->level_place : (KeelPlace){0},
        "no Level has the id \"%s\"%s", id,
        suggestion.best ? keel_suggestion_text(&suggestion) : "; add one to a file in content/");
}

static bool load(Start *start) {
    if (!load_code(start) || !load_content(start)) {
        return false;
    }
    bool has_position = check_position(start);
    return find_level(start) && has_position;
}

/// The game's own code may have called `keel_engine_fail`.
static bool has_not_failed(Start *start) {
    const KeelError *failure = keel_engine_failure(start->engine);
    if (failure) {
        keel_array_add(&start->errors, *failure);
    }
    return !failure;
}

static bool start_subsystems(Start *start) {
    keel_lifetimes_start_engine(start->engine);
    if (!has_not_failed(start)) {
        return false;
    }
    keel_lifetimes_start_game(start->engine);
    return has_not_failed(start);
}

static bool open_level(Start *start) {
    Engine *state = start->engine->state;
    KeelWorldDesc desc = state->world_desc;
    if (start->level) {
        desc.subsystems = (KeelSubsystem *const *)start->level->subsystems.items;
        desc.subsystem_count = start->level->subsystems.count;
    }
    state->world = keel_world_create(state->game, &desc, &start->error);
    if (!state->world) {
        return keep_error(start);
    }
    if (!has_not_failed(start)) {
        return false;
    }
    if (start->level && !keel_level_spawn(start->level, state->world, &start->error)) {
        return keep_error(start);
    }
    keel_world_begin_play(state->world);
    return has_not_failed(start);
}

static void report(Start *start, KeelError *error) {
    if (error && start->errors.count > 0) {
        *error = start->errors.items[0];
    }
    for (size_t i = 0; start->desc->errors && i < start->errors.count; i++) {
        keel_array_add(start->desc->errors, start->errors.items[i]);
    }
    keel_array_free(&start->errors);
}

KeelEngine *keel_engine_create(const KeelEngineDesc *desc, KeelError *error) {
    Start start = {.desc = desc ? desc : &(const KeelEngineDesc){0}};
    if (!load(&start) || !start_subsystems(&start) || !open_level(&start)) {
        keel_engine_destroy(start.engine);
        start.engine = NULL;
    }
    report(&start, error);
    return start.engine;
}

bool keel_engine_check(const KeelEngineDesc *desc, KeelSchedule *schedule, KeelError *error) {
    Start start = {.desc = desc ? desc : &(const KeelEngineDesc){0}};
    bool ok = load(&start) && (keel_world_check(start.engine, &start.engine->state->world_desc,
                                                schedule, &start.error) ||
                               keep_error(&start));
    keel_engine_destroy(start.engine);
    report(&start, error);
    return ok;
}

void keel_engine_end(KeelEngine *engine) {
    Engine *state = engine->state;
    keel_engine_quit(engine);
    keel_lifetimes_end(engine);
    if (state->modules) {
        keel_modules_stop(state->modules);
    }
}

void keel_engine_destroy(KeelEngine *engine) {
    if (!engine) {
        return;
    }
    Engine *state = engine->state;
    keel_engine_end(engine);
    // Objects are freed through their types, so the modules outlast the heap.
    keel_heap_destroy(engine);
    keel_modules_unload(state->modules);
    keel_project_free(state->project);
    keel_tasks_destroy(state->tasks);
    keel_free(state);
}

KeelWorld *keel_engine_world(const KeelEngine *engine) {
    return engine->state->world;
}

KeelEngine *keel_engine_of(const void *object) {
    return keel_object_enclosing(object, KeelEngine);
}
