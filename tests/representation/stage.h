// An engine with the plugin, some content, and entities along the x axis.
#pragma once

#include "support/program.h"

#include <keel/keel.h>
#include <representation.h>

KEEL_STRUCT(fragment)
typedef struct Position {
    float x, y;
} Position;

extern KeelEngine *engine;
extern KeelWorld *world;

/// Ends the last engine and starts another. In `content`, ' stands for ". Null on failure.
KeelEngine *try_stage(KeelEngineDesc desc, const char *content, KeelError *error);

/// The same, where failure fails the test.
void open_stage(KeelEngineDesc desc, const char *content);

int close_stage(void **state);

KeelEntity spawn_at(const char *config, float x);

/// A viewpoint with a position fragment, which sees everything.
KeelEntity watch_from(float x);

/// Moves an entity, and runs a frame.
void step_with(KeelEntity entity, float x);

#include "stage.gen.h"
