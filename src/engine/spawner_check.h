/// The rules of a spawner, for those in levels and those made by code.
#pragma once

#include <keel/engine/spawner.h>

/// How many parts the spawner has: one for each of `configs`, or else one for `config`.
KEEL_INLINE size_t keel_spawner_part_count(const KeelSpawner *spawner) {
    return spawner->configs.count ? spawner->configs.count : 1;
}

/// A part, which borrows its fragments.
KEEL_INLINE KeelSpawnPart keel_spawner_part(const KeelSpawner *spawner, size_t index) {
    return spawner->configs.count ? spawner->configs.items[index]
                                  : (KeelSpawnPart){.config = spawner->config, .proportion = 1};
}

/// The sum of the proportions.
double keel_spawner_weight(const KeelSpawner *spawner);

/// What spawners ask of a world.
typedef struct SpawnLoad {
    double entities, bytes;
} SpawnLoad;

/// Adds the spawner to `load`, and its faults to `problems`. `path` leads to it.
void keel_spawner_validate(const KeelSpawner *spawner, const char *path, SpawnLoad *load,
                           KeelAssetProblems *problems);
