/// Spawners: how many entities to make, of which configs, and where.
///
/// Call these on the engine's thread, outside processors and observers.
#pragma once

#include <keel/engine/generator.h>
#include <keel/mass/config.h>

KEEL_BEGIN_DECLARATIONS

/// One config among a spawner's several.
KEEL_STRUCT()
typedef struct KeelSpawnPart {
    KeelEntityConfig *config;
    /// Its weight. It gets its share of the count to within one entity, and the total is exact.
    KEEL_PROPERTY(default = 1, min = 0)
    double proportion;
    /// Changes to the config's fragments, field by field, and further ones.
    KEEL_PROPERTY(meta.merge = type, meta.base = config.fragments)
    KEEL_ARRAY(KeelAny) fragments;
} KeelSpawnPart;

/// Makes entities, when its level opens or when code runs it.
KEEL_STRUCT()
typedef struct KeelSpawner {
    /// Unique in its level. With one, its entities get a `KeelSpawnedBy` and can be despawned.
    KeelName name;
    KeelEntityConfig *config;
    /// In place of `config`: several, mixed over the generator's points.
    KEEL_ARRAY(KeelSpawnPart) configs;
    KEEL_PROPERTY(default = 1, min = 0)
    int64_t count;
    /// Gives each entity the position fragment, and sets its coordinates. It may be null.
    KEEL_PROPERTY(instanced)
    KeelGenerator *generator;
    /// Changes to the fragments of `config`, field by field, and further ones for all.
    KEEL_PROPERTY(meta.merge = type, meta.base = config.fragments)
    KEEL_ARRAY(KeelAny) fragments;
    /// Its level leaves it to `keel_spawner_run`.
    bool manual;
} KeelSpawner;

/// The name of the spawner that made an entity. An entity that loses it is not despawned.
KEEL_STRUCT(shared_fragment)
typedef struct KeelSpawnedBy {
    KeelName spawner;
} KeelSpawnedBy;

/// Makes the spawner's entities, a batch for each config. Observers see them in their places.
///
/// On failure it returns false, fills `error` (which may be null) and makes none.
KEEL_API bool keel_spawner_run(KeelWorld *world, const KeelSpawner *spawner, KeelError *error);

/// Destroys what is left of all runs of the spawner of that name, and returns how many that was.
KEEL_API size_t keel_spawner_despawn(KeelWorld *world, const char *name);

KEEL_END_DECLARATIONS

#include <keel/engine/spawner.gen.h>
