/// All that an engine is made of.
#pragma once

#include <keel/core/platform/thread.h>
#include <keel/engine/engine.h>
#include <keel/module/modules.h>

#include <stdatomic.h>

typedef struct KeelEngineState {
    KeelProject *project;
    KeelModules *modules;
    KeelTasks *tasks;
    KeelWorldDesc world_desc;
    KeelSubsystemCollection subsystems, editor_subsystems;
    KeelGameInstance *game;
    KeelWorld *world;

    bool headless, paused;
    double time_scale;
    double due_seconds; ///< Game time that has passed and has not been simulated.
    uint32_t max_frames_per_tick;
    uint64_t frame_count, last_frame;

    atomic_bool quitting, failed;
    KeelMutex failure_lock;
    KeelError failure;
} Engine;
