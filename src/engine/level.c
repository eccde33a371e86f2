#include "engine/engine_state.h"
#include "engine/level_spawn.h"
#include "engine/spawner_check.h"

#include <keel/core/set.h>

/// Only an engine knows the position ahead of a world. Elsewhere, the spawner's run finds the
/// fault.
static void validate_generator(const KeelLevel *level, size_t index, KeelAssetProblems *problems) {
    const KeelGenerator *generator = level->spawners.items[index].generator;
    const KeelEngine *engine = keel_engine_of(level);
    if (!generator || !engine || !engine->state) {
        return;
    }
    const KeelType *position = engine->state->world_desc.position;
    const KeelProject *project = engine->state->project;
    bool is_reported = !position && project && project->position; // It is misspelt there.
    KeelError fault;
    if (!is_reported && !keel_position_layout(position, &(KeelPositionLayout){0}, &fault)) {
        KeelString path = keel_string_format("spawners[%zu].generator", index);
        keel_asset_problems_add(problems, path.chars, "%s sets positions, but %s",
                                keel_object_type(generator)->name, fault.cause);
        keel_string_free(&path);
    }
}

static void validate_spawners(const KeelLevel *level, KeelAssetProblems *problems) {
    SpawnLoad load = {0};
    KEEL_SET(KeelName) names = {0};
    for (size_t i = 0; i < level->spawners.count; i++) {
        const KeelSpawner *spawner = &level->spawners.items[i];
        KeelString path = keel_string_format("spawners[%zu]", i);
        keel_spawner_validate(spawner, path.chars, spawner->manual ? &(SpawnLoad){0} : &load,
                              problems);
        validate_generator(level, i, problems);
        keel_string_append(&path, ".name");
        bool is_named = !keel_name_is_none(spawner->name);
        if (is_named && !keel_set_add(&names, spawner->name)) {
            keel_asset_problems_add(problems, path.chars,
                                    "another spawner of the level is already named \"%s\"",
                                    keel_name_chars(spawner->name));
        } else if (!is_named && spawner->manual) {
            keel_asset_problems_add(problems, path.chars,
                                    "a manual spawner needs a \"name\", by which code finds it");
        }
        keel_string_free(&path);
    }
    keel_set_free(&names);
}

KEEL_FUNCTION(override = keel_asset_validate, hidden)
static void keel_level_validate(const KeelLevel *level, KeelAssetProblems *problems) {
    validate_spawners(level, problems);
    for (size_t i = 0; i < level->subsystems.count; i++) {
        if (!level->subsystems.items[i]) {
            KeelString path = keel_string_format("subsystems[%zu]", i);
            keel_asset_problems_add(problems, path.chars,
                                    "a subsystem cannot be null; give it a \"$type\" or remove it");
            keel_string_free(&path);
        }
    }
}

const KeelSpawner *keel_level_spawner(const KeelLevel *level, const char *name) {
    KeelName wanted = keel_name_find(name);
    for (size_t i = 0; level && !keel_name_is_none(wanted) && i < level->spawners.count; i++) {
        if (keel_name_equal(level->spawners.items[i].name, wanted)) {
            return &level->spawners.items[i];
        }
    }
    return NULL;
}

bool keel_level_spawn(const KeelLevel *level, KeelWorld *world, KeelError *error) {
    for (size_t i = 0; i < level->spawners.count; i++) {
        const KeelSpawner *spawner = &level->spawners.items[i];
        KeelError fault;
        if (!spawner->manual && !keel_spawner_run(world, spawner, &fault)) {
            return keel_fail_at(error, fault.code,
                                (KeelPlace){fault.file, fault.line, fault.column},
                                "%s (in spawners[%zu] of Level \"%s\")", fault.cause, i,
                                keel_name_chars(level->base.id));
        }
    }
    return true;
}
