/// Runs the game inside a test.
#pragma once

#include "support/program.h"

#include <rules.h>

#define hero_of(engine) keel_world_subsystem(keel_engine_world(engine), Hero)
#define night_of(engine) keel_world_subsystem(keel_engine_world(engine), Night)

/// For a `KeelEngineDesc`: `start(SETTINGS("Pilot.bot=true"), .seed = 1)`.
#define SETTINGS(...)                                                                              \
    .settings = COMMAND(__VA_ARGS__), .setting_count = KEEL_COUNT(COMMAND(__VA_ARGS__)) - 1

#define start(...) start_game((KeelEngineDesc){__VA_ARGS__})

static inline KeelEngine *start_game(KeelEngineDesc desc) {
    desc.project = SAMPLE;
    desc.engine_plugins = PLUGINS;
    KeelError error;
    KeelEngine *engine = keel_engine_create(&desc, &error);
    if (!engine) {
        fail_msg("%s:%u: %s", error.file, error.line, error.cause);
    }
    return engine;
}

static inline void run(KeelEngine *engine, size_t frames) {
    for (size_t i = 0; i < frames && keel_engine_step(engine); i++) {
    }
}

/// Leaves the hero alone and unarmed.
static inline KeelEngine *calm(KeelEngine *engine) {
    keel_array_clear(&night_of(engine)->waves);
    assert_true(keel_inventory_remove_at(&hero_of(engine)->inventory, 0, 1, NULL));
    return engine;
}

static inline KeelEntity put(KeelEngine *engine, const char *config, float x, float y) {
    return keel_entity_spawn(keel_engine_world(engine),
                             keel_asset_find(engine, KeelEntityConfig, config),
                             KEEL_VALUE(Body, .at = {x, y}));
}

static inline int64_t rank_of(KeelEngine *engine, const char *item) {
    return keel_inventory_count(&hero_of(engine)->inventory,
                                keel_asset_find(engine, KeelItemDefinition, item));
}
