/// All that an engine is made of.
#pragma once

#include "engine/save_queue.h"
#include "mass/kept.h"

#include <keel/core/platform/thread.h>
#include <keel/engine/engine.h>
#include <keel/engine/script_host.h>
#include <keel/module/modules.h>

#include <stdatomic.h>

/// In the order in which one frame's requests are served.
typedef enum RequestKind {
    REQUEST_UNLOAD,
    REQUEST_LOAD,
    REQUEST_LEVEL,
    REQUEST_SAVED_GAME,
} RequestKind;

typedef struct Request {
    RequestKind kind;
    KeelString name;
} Request;

typedef KEEL_ARRAY(Request) Requests;

typedef struct KeelEngineState {
    KeelProject *project;
    KeelModules *modules;
    KeelStrings settings;
    KeelScriptHost *script_host; ///< Null if no plugin brings one, and so are the next two.
    KeelScriptModule *script_module;
    const KeelRegistration *scripts;
    bool scripts_have_begun;
    struct Reloader *reloader; ///< Null unless it can reload.
    KeelTasks *tasks;
    KeelWorldDesc world_desc;
    KeelSubsystemCollection subsystems, editor_subsystems;
    KeelGameInstance *game;
    const KeelLevel *level;
    KeelWorld *world;

    bool is_busy; ///< A call of the host's is under way, so whoever calls now is the game.
    KeelMutex request_lock;
    Requests requests;
    atomic_bool has_requests; ///< So that a frame with none takes no lock.
    SaveQueue saves;
    KeptObjects kept;

    uint32_t collection_interval;
    uint64_t frame_of_collection;
    bool stresses_collector;
    atomic_bool is_collection_requested;

    bool is_between_ticks; ///< The listeners of that event are being called.
    bool without_game;
    bool headless, paused;
    uint32_t requested_steps;
    double time_scale;
    double due_seconds; ///< Game time that has passed and has not been simulated.
    uint32_t max_frames_per_tick;
    uint64_t frame_count, last_frame;

    atomic_bool quitting, failed;
    KeelMutex failure_lock;
    KeelError failure;
} Engine;

/// False, with `error` filled, once the game's own code has called `keel_engine_fail`.
bool keel_engine_is_sound(const KeelEngine *engine, KeelError *error);
