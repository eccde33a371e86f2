#include <keel/mass/entity.h>

#include "mass/change.h"
#include "mass/flush.h"

#include <string.h>

void keel_entity_spawn_many(KeelWorld *world, const KeelEntityConfig *config, KeelValues values,
                            size_t count, KeelEntity *entities) {
    World *state = keel_world_idle_state(world, "keel_entity_spawn_many");
    if (count == 0) {
        return;
    }
    Spawn spawn = {.config = config, .values = values};
    keel_spawn_prepare(&state->recipes, &state->storage, &spawn);

    // All are made before any is observed, since an observer may write where a value lies.
    bool observed = keel_observers_watch(state, spawn.recipe->archetype, TRIGGER_ADD, NULL);
    KEEL_ARRAY(Rows) made = {0};
    for (size_t done = 0; done < count;) {
        Rows rows = keel_spawn_rows(&state->storage, &spawn, count - done);
        if (entities) {
            memcpy(entities + done, rows.chunk->entities + rows.first,
                   rows.count * sizeof(KeelEntity));
        }
        if (observed) {
            keel_array_add(&made, rows);
        }
        done += rows.count;
    }
    keel_storage_settle(&state->storage);
    for (size_t i = 0; i < made.count; i++) {
        keel_observers_notify(state, &(Notice){.trigger = TRIGGER_ADD}, made.items[i]);
    }
    keel_array_free(&made);
    keel_flush_any_reactions(state);
}

KeelEntity keel_entity_spawn_values(KeelWorld *world, const KeelEntityConfig *config,
                                    KeelValues values) {
    World *state = keel_world_idle_state(world, "keel_entity_spawn");
    KeelEntity entity = keel_change_spawn(state, config, values);
    keel_flush_any_reactions(state);
    return entity;
}

bool keel_entity_destroy(KeelWorld *world, KeelEntity entity) {
    World *state = keel_world_idle_state(world, "keel_entity_destroy");
    bool was_alive = keel_change_destroy(state, entity);
    keel_flush_any_reactions(state);
    return was_alive;
}

bool keel_entity_add_type(KeelWorld *world, KeelEntity entity, const KeelType *type) {
    World *state = keel_world_idle_state(world, "keel_entity_add");
    keel_require_member(type, "keel_entity_add");
    bool was_alive = keel_change_add(state, entity, type);
    keel_flush_any_reactions(state);
    return was_alive;
}

bool keel_entity_set_type(KeelWorld *world, KeelEntity entity, const KeelType *type,
                          const void *value) {
    World *state = keel_world_idle_state(world, "keel_entity_set");
    keel_require_member(type, "keel_entity_set");
    bool was_alive = keel_change_set(state, entity, type, value);
    keel_flush_any_reactions(state);
    return was_alive;
}

bool keel_entity_remove_type(KeelWorld *world, KeelEntity entity, const KeelType *type) {
    World *state = keel_world_idle_state(world, "keel_entity_remove");
    keel_require_member(type, "keel_entity_remove");
    bool was_alive = keel_change_remove(state, entity, type);
    keel_flush_any_reactions(state);
    return was_alive;
}

bool keel_entity_alive(const KeelWorld *world, KeelEntity entity) {
    return keel_storage_find(&keel_world_state(world, "keel_entity_alive")->storage, entity).chunk;
}

bool keel_entity_has_type(const KeelWorld *world, KeelEntity entity, const KeelType *type) {
    Row row = keel_storage_find(&keel_world_state(world, "keel_entity_has")->storage, entity);
    return row.chunk && keel_archetype_has(row.chunk->archetype, type);
}

KEEL_ALWAYS_INLINE void *get(const KeelWorld *world, KeelEntity entity, const KeelType *type,
                             bool marks) {
    const Storage *storage = &keel_world_state(world, "keel_entity_get")->storage;
    Row row = keel_storage_find(storage, entity);
    if (!row.chunk) {
        return NULL;
    }
    uint32_t member = keel_archetype_find(row.chunk->archetype, type);
    if (KEEL_UNLIKELY(member >= row.chunk->archetype->cell_count)) {
        return NULL;
    }
    if (marks) {
        keel_chunk_mark(row.chunk, member, storage->clock);
    }
    return keel_cell_at(&row.chunk->cells[member], row.index);
}

const void *keel_entity_get_type(const KeelWorld *world, KeelEntity entity, const KeelType *type) {
    return get(world, entity, type, false);
}

void *keel_entity_edit_type(KeelWorld *world, KeelEntity entity, const KeelType *type) {
    return get(world, entity, type, true);
}

size_t keel_entity_count(const KeelWorld *world) {
    return keel_world_state(world, "keel_entity_count")->storage.entity_count;
}

/// Processors on other threads look shared values up, so none may come or go while they run.
static SharedValues *shared_values(KeelWorld *world, const char *call) {
    World *state = keel_world_state(world, call);
    KEEL_REQUIRE(state->activity != ACTIVITY_PROCESSING,
                 "%s: it cannot be called from a processor; use an observer or a subsystem's tick",
                 call);
    return &state->storage.shared;
}

void *keel_world_share_type(KeelWorld *world, const KeelType *type, const void *value) {
    SharedValues *values = shared_values(world, "keel_world_share");
    KEEL_REQUIRE(type && (type->flags & KEEL_TYPE_SHARED_FRAGMENT),
                 "keel_world_share: %s is not a shared fragment; mark it "
                 "KEEL_STRUCT(shared_fragment)",
                 type ? type->name : "null");
    return keel_shared_values_add_writable(values, type, value)->data;
}

void keel_world_unshare(KeelWorld *world, void *shared) {
    SharedValues *values = shared_values(world, "keel_world_unshare");
    SharedValue **found = keel_map_find(&values->by_address, shared);
    KEEL_REQUIRE(
        found && (*found)->held,
        "keel_world_unshare: the value is not from keel_world_share, or was let go before");
    (*found)->held = false;
    keel_shared_values_release(values, *found);
}
