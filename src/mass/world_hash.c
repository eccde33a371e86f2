#include "mass/world_state.h"

#include <keel/core/hash.h>
#include <keel/mass/grid.h>

#include <string.h>

typedef struct Hasher {
    KeelObjectHasher objects;
    /// Objects count as the order in which they were first met, and wait here to be hashed.
    KEEL_MAP(const void *, size_t) met;
    KEEL_MAP(const SharedValue *, uint64_t) shared;
} Hasher;

static uint64_t hash_name(const KeelType *type) {
    return keel_hash_bytes(type->name, strlen(type->name), 0);
}

static uint64_t meet_object(void *context, const void *object) {
    Hasher *hasher = context;
    const KeelAsset *asset = keel_object_cast(object, KeelAsset);
    if (!object) {
        return 0;
    }
    if (asset && !keel_name_is_none(asset->id)) {
        return keel_hash_mix(hash_name(keel_object_type(asset)), keel_name_hash(asset->id));
    }
    size_t *number = keel_map_find_or_add(&hasher->met, object);
    *number = *number ? *number : hasher->met.count;
    return *number;
}

static uint64_t hash_shared(Hasher *hasher, const SharedValue *value) {
    const uint64_t *known = keel_map_find(&hasher->shared, value);
    if (known) {
        return *known;
    }
    uint64_t hash = keel_value_hash(value->type, value->data, &hasher->objects);
    keel_map_add(&hasher->shared, value, hash);
    return hash;
}

static uint64_t hash_entity(Hasher *hasher, Row row) {
    const Archetype *archetype = row.chunk->archetype;
    KeelEntity entity = row.chunk->entities[row.index];
    uint64_t hash =
        keel_hash_mix(archetype->name_hash, (uint64_t)entity.generation << 32 | entity.index);
    for (uint32_t i = 0; i < archetype->shared_begin; i++) {
        const void *value = keel_cell_at(&row.chunk->cells[i], row.index);
        hash = keel_hash_mix(hash, keel_value_hash(archetype->types[i], value, &hasher->objects));
    }
    for (uint32_t i = archetype->shared_begin; i < archetype->cell_count; i++) {
        hash = keel_hash_mix(hash, hash_shared(hasher, keel_chunk_shared(row.chunk, i)));
    }
    return hash;
}

uint64_t keel_world_hash(const KeelWorld *world) {
    const World *state = keel_world_state(world, "keel_world_hash");
    const Storage *storage = &state->storage;
    Hasher hasher = {.objects = {.hash = meet_object, .context = &hasher}};
    for (size_t i = 0; i < keel_subsystems_count(&state->subsystems); i++) {
        const KeelSubsystem *subsystem = keel_subsystems_at(&state->subsystems, i);
        if (keel_object_type(subsystem) != KEEL_TYPE(KeelSpatialGrid)) { // It is only an index.
            meet_object(&hasher, subsystem);
        }
    }

    for (size_t i = 0; i < state->schedule->steps.count; i++) {
        const Step *step = state->schedule->steps.items[i];
        // The hash is the same with a window and without, so it leaves out what only runs with one.
        if (step->object && step->candidate.phase <= KEEL_PHASE_FRAME_END) {
            meet_object(&hasher, step->object);
        }
    }

    uint64_t hash = 0;
    for (uint32_t index = 0; index < storage->slots.count; index++) {
        KeelEntity entity = {index, storage->slots.items[index].generation};
        Row row = keel_storage_find(storage, entity);
        if (row.chunk) {
            hash = keel_hash_mix(hash, hash_entity(&hasher, row));
        }
    }
    for (size_t i = 0; i < hasher.met.count; i++) {
        const void *object = hasher.met.keys[i];
        const KeelType *type = keel_object_type(object);
        hash = keel_hash_mix(keel_hash_mix(hash, hash_name(type)),
                             keel_value_hash(type, object, &hasher.objects));
    }
    keel_map_free(&hasher.met);
    keel_map_free(&hasher.shared);
    return hash;
}
