/// An engine whose world holds entities for a row.
#pragma once

#include "bodies.h"

#include <keel/keel.h>

typedef struct Scene {
    KeelEngine *engine;
    KeelWorld *world;
    KeelEntity *entities;
    size_t count;
} Scene;

/// An empty world with room for `count` handles. Each row adds the `manual` processors that it
/// measures, since all rows are one program.
Scene scene_start(uint32_t threads, size_t count);

void scene_add_processor(const Scene *scene, const char *name);

/// Fills the scene with entities of these values, each with its `first_velocity`.
void scene_populate(const Scene *scene, KeelValues values);

void scene_step(const Scene *scene, int frames);

/// The sum of the bits of each position and health.
uint64_t scene_checksum(const Scene *scene);
