/// Puts new entities into storage, from a config and overriding values.
#pragma once

#include "mass/storage.h"

/// What one list of types comes to. It knows no values, so a config may be edited freely.
typedef struct Recipe {
    Archetype *archetype;
    size_t type_count;
    const KeelType **types; ///< The config's, then those of the values.
    uint32_t sources[];     ///< For each cell, the position in `types` that gives its value.
} Recipe;

/// A config's writable shared fragment.
typedef struct ConfigShare {
    const KeelEntityConfig *config;
    const KeelType *type;
} ConfigShare;

typedef struct Recipes {
    const Recipe *last;
    KeelWorld *world; ///< It holds the templates.
    KEEL_MAP(KeelString, Recipe *) by_types;
    KEEL_MAP(ConfigShare, SharedValue *) config_shares;
    Types scratch;
} Recipes;

/// One request for entities.
typedef struct Spawn {
    const KeelEntityConfig *config;
    KeelValues values;
    const Recipe *recipe;
    Group *group;
} Spawn;

KEEL_ALWAYS_INLINE size_t keel_spawn_config_count(const Spawn *spawn) {
    return spawn->config ? spawn->config->fragments.count : 0;
}

/// The value that the spawn gives to a cell; null for the defaults.
KEEL_ALWAYS_INLINE const void *keel_spawn_value(const Spawn *spawn, uint32_t cell) {
    size_t source = spawn->recipe->sources[cell], from_config = keel_spawn_config_count(spawn);
    return source < from_config ? spawn->config->fragments.items[source].data
                                : spawn->values.items[source - from_config].data;
}

KEEL_ALWAYS_INLINE bool keel_recipe_fits(const Recipe *recipe, const Spawn *spawn) {
    size_t from_config = keel_spawn_config_count(spawn);
    if (!recipe || recipe->type_count != from_config + spawn->values.count) {
        return false;
    }
    for (size_t i = 0; i < from_config; i++) {
        if (recipe->types[i] != spawn->config->fragments.items[i].type) {
            return false;
        }
    }
    for (size_t i = 0; i < spawn->values.count; i++) {
        if (recipe->types[from_config + i] != spawn->values.items[i].type) {
            return false;
        }
    }
    return true;
}

const KeelEntityConfig *keel_template_or_panic(KeelWorld *world, const KeelEntityConfig *config);

/// The config, or its template if it has traits.
KEEL_ALWAYS_INLINE const KeelEntityConfig *keel_spawn_config(const Recipes *recipes,
                                                             const KeelEntityConfig *config) {
    return config && KEEL_UNLIKELY(config->traits.count > 0)
               ? keel_template_or_panic(recipes->world, config)
               : config;
}

/// Finds the spawn's template, its recipe and its group, which must then get an entity.
void keel_spawn_prepare(Recipes *recipes, Storage *storage, Spawn *spawn);

/// Makes as many of `count` entities as fit in the group's next chunk.
Rows keel_spawn_rows(Storage *storage, const Spawn *spawn, size_t count);

/// Makes one entity. A run of like spawns into a chunk with room calls nothing.
KEEL_ALWAYS_INLINE Row keel_spawn_one(Recipes *recipes, Storage *storage,
                                      const KeelEntityConfig *config, KeelValues values) {
    const KeelEntityConfig *plain = keel_spawn_config(recipes, config);
    const Spawn spawn = {plain, values, recipes->last, NULL};
    Group *group =
        keel_recipe_fits(spawn.recipe, &spawn) ? spawn.recipe->archetype->only_group : NULL;
    Chunk *chunk = group ? group->open : NULL;
    if (KEEL_UNLIKELY(!chunk || chunk->count == chunk->capacity)) {
        Spawn prepared = {config, values, NULL, NULL};
        keel_spawn_prepare(recipes, storage, &prepared);
        Rows rows = keel_spawn_rows(storage, &prepared, 1);
        keel_storage_settle(storage);
        return (Row){rows.chunk, rows.first};
    }
    const Archetype *archetype = chunk->archetype;
    uint32_t row = chunk->count, column_count = archetype->column_count;
    for (uint32_t i = 0; i < column_count; i++) {
        keel_fragment_init(archetype->types[i], keel_cell_at(&chunk->cells[i], row),
                           keel_spawn_value(&spawn, i));
    }
    keel_storage_append_one(storage, chunk);
    return (Row){chunk, row};
}

void keel_recipes_free(Recipes *recipes);
