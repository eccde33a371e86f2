#include "engine/level_spawn.h"

#include <keel/core/memory.h>
#include <keel/mass/entity.h>

/// A handle in its chunk, and its slot.
#define BYTES_PER_ENTITY (2 * sizeof(KeelEntity))

/// Half of what a world can hold, so that the game has room for more.
#define MAX_SPAWNED (INT64_C(1) << 30)

static bool overrides(const KeelSpawner *spawner, const KeelType *type) {
    for (size_t i = 0; i < spawner->fragments.count; i++) {
        if (spawner->fragments.items[i].type == type) {
            return true;
        }
    }
    return false;
}

static size_t row_bytes(const KeelType *type) {
    return type && (type->flags & KEEL_TYPE_FRAGMENT) ? type->size : 0;
}

static size_t bytes_per_entity(const KeelSpawner *spawner) {
    size_t bytes = BYTES_PER_ENTITY;
    for (size_t i = 0; i < spawner->fragments.count; i++) {
        bytes += row_bytes(spawner->fragments.items[i].type);
    }
    for (size_t i = 0; spawner->config && i < spawner->config->fragments.count; i++) {
        const KeelType *type = spawner->config->fragments.items[i].type;
        bytes += overrides(spawner, type) ? 0 : row_bytes(type);
    }
    return bytes;
}

static void validate_totals(const KeelLevel *level, KeelAssetProblems *problems) {
    double bytes = 0, entities = 0;
    for (size_t i = 0; i < level->spawners.count && problems->list.count == 0; i++) {
        const KeelSpawner *spawner = &level->spawners.items[i];
        entities += (double)spawner->count;
        bytes += (double)spawner->count * (double)bytes_per_entity(spawner);
        KeelString path = keel_string_format("spawners[%zu].count", i);
        if (bytes > (double)keel_memory_budget()) {
            keel_asset_problems_add(problems, path.chars,
                                    "the level's %.0f entities need %.0f MiB, past the memory "
                                    "budget of %zu MiB; spawn fewer",
                                    entities, bytes / (1 << 20), keel_memory_budget() >> 20);
        } else if (entities > (double)MAX_SPAWNED) {
            keel_asset_problems_add(problems, path.chars,
                                    "the level's %.0f entities are past the limit of %lld",
                                    entities, (long long)MAX_SPAWNED);
        }
        keel_string_free(&path);
    }
}

static void validate_spawner(const KeelSpawner *spawner, size_t index,
                             KeelAssetProblems *problems) {
    KeelString path = keel_string_format("spawners[%zu]", index);
    if (!spawner->config && spawner->fragments.count == 0) {
        keel_asset_problems_add(problems, path.chars,
                                "a spawner needs a \"config\", or \"fragments\" of its own");
    }
    keel_string_append(&path, ".fragments");
    keel_fragments_validate(spawner->fragments.items, spawner->fragments.count, path.chars,
                            problems);
    keel_string_free(&path);
}

KEEL_FUNCTION(override = keel_asset_validate, hidden)
static void keel_level_validate(const KeelLevel *level, KeelAssetProblems *problems) {
    validate_totals(level, problems);
    for (size_t i = 0; i < level->spawners.count; i++) {
        validate_spawner(&level->spawners.items[i], i, problems);
    }
    for (size_t i = 0; i < level->subsystems.count; i++) {
        if (!level->subsystems.items[i]) {
            KeelString path = keel_string_format("subsystems[%zu]", i);
            keel_asset_problems_add(problems, path.chars,
                                    "a subsystem cannot be null; give it a \"$type\" or remove it");
            keel_string_free(&path);
        }
    }
}

static bool is_writable_in(const KeelEntityConfig *config, const KeelType *type) {
    for (size_t i = 0; config && i < config->writable.count; i++) {
        if (config->writable.items[i] == type) {
            return true;
        }
    }
    return false;
}

static void run_spawner(const KeelSpawner *spawner, KeelWorld *world) {
    KEEL_ARRAY(KeelValue) values = {0};
    for (size_t i = 0; i < spawner->fragments.count; i++) {
        KeelAny fragment = spawner->fragments.items[i];
        if (is_writable_in(spawner->config, fragment.type)) {
            // It stays writable, and this spawner's entities have it to themselves.
            fragment.data = keel_world_share_type(world, fragment.type, fragment.data);
            keel_world_unshare(world, fragment.data);
        }
        keel_array_add(&values, (KeelValue){fragment.type, fragment.data});
    }
    keel_entity_spawn_many(world, spawner->config, (KeelValues){values.items, values.count},
                           (size_t)spawner->count, NULL);
    keel_array_free(&values);
}

void keel_level_spawn(const KeelLevel *level, KeelWorld *world) {
    for (size_t i = 0; i < level->spawners.count; i++) {
        run_spawner(&level->spawners.items[i], world);
    }
}
