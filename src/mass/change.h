/// One structural change, with its observers. Direct calls and commands both come here.
///
/// Each returns false if the entity is gone. The observers' own commands are left to the caller.
#pragma once

#include "mass/observers.h"

KEEL_ALWAYS_INLINE KeelEntity keel_change_spawn(World *world, const KeelEntityConfig *config,
                                                KeelValues values) {
    Row row = keel_spawn_one(&world->recipes, &world->storage, config, values);
    keel_observers_notify_row(world, TRIGGER_ADD, NULL, row);
    return row.chunk->entities[row.index];
}

/// Destroys the entity in a row, which has no children.
KEEL_ALWAYS_INLINE void keel_change_destroy_row(World *world, Row row) {
    keel_observers_notify_row(world, TRIGGER_REMOVE, NULL, row);
    keel_storage_destroy(&world->storage, row);
}

/// Destroys all below a living entity, children first, and then the entity.
void keel_change_destroy_tree(World *world, KeelEntity root);

KEEL_ALWAYS_INLINE bool keel_change_destroy(World *world, KeelEntity entity) {
    Row row = keel_storage_find(&world->storage, entity);
    if (!row.chunk) {
        return false;
    }
    if (KEEL_UNLIKELY(world->hierarchy.relatives.count > 0)) {
        keel_change_destroy_tree(world, entity);
    } else {
        keel_change_destroy_row(world, row);
    }
    return true;
}

/// Gives the entity in `row`, which lacks it, a chunk fragment or a shared one.
Row keel_change_gain_cell(World *world, Row row, Edge edge, const void *value);

/// Gives the entity in `row` a type that it lacks.
KEEL_ALWAYS_INLINE void keel_change_gain(World *world, Row row, const KeelType *type,
                                         const void *value) {
    Storage *storage = &world->storage;
    Edge edge = keel_archetypes_cross(&storage->archetypes, row.chunk->archetype, type);
    if (KEEL_LIKELY(type->flags & (KEEL_TYPE_FRAGMENT | KEEL_TYPE_TAG))) {
        Chunk *to =
            keel_storage_room(storage, keel_storage_group_across(storage, row.chunk, edge.to));
        if (type->flags & KEEL_TYPE_FRAGMENT) {
            // Before the move, since the value may lie in the row that is about to be filled over.
            keel_fragment_init(type, keel_cell_at(&to->cells[edge.index], to->count), value);
        }
        row = keel_storage_move(storage, row, to, edge.index);
    } else {
        row = keel_change_gain_cell(world, row, edge, value);
    }
    keel_storage_settle(storage);
    keel_observers_notify_row(world, TRIGGER_ADD, type, row);
}

KEEL_ALWAYS_INLINE bool keel_change_add(World *world, KeelEntity entity, const KeelType *type) {
    Row row = keel_storage_find(&world->storage, entity);
    if (row.chunk && !keel_archetype_has(row.chunk->archetype, type)) {
        keel_change_gain(world, row, type, NULL);
    }
    return row.chunk;
}

/// It also returns false for a parent that would close a cycle.
bool keel_change_set(World *world, KeelEntity entity, const KeelType *type, const void *value);

KEEL_ALWAYS_INLINE bool keel_change_remove(World *world, KeelEntity entity, const KeelType *type) {
    Storage *storage = &world->storage;
    Row row = keel_storage_find(storage, entity);
    if (!row.chunk || !keel_archetype_has(row.chunk->archetype, type)) {
        return row.chunk;
    }
    keel_observers_notify_row(world, TRIGGER_REMOVE, type, row);
    Edge edge = keel_archetypes_cross(&storage->archetypes, row.chunk->archetype, type);
    const uint32_t owning_column = KEEL_TYPE_FRAGMENT | KEEL_TYPE_OWNS_MEMORY;
    if (KEEL_UNLIKELY((type->flags & owning_column) == owning_column)) {
        keel_value_destroy(type, keel_cell_at(&row.chunk->cells[edge.index], row.index));
    }
    Chunk *to = keel_storage_room(storage, keel_storage_group_across(storage, row.chunk, edge.to));
    keel_storage_move(storage, row, to, edge.index);
    keel_storage_settle(storage);
    return true;
}

/// Adds, removes or destroys.
KEEL_ALWAYS_INLINE void keel_change_apply(World *world, Verb verb, KeelEntity entity,
                                          const KeelType *type) {
    if (verb == VERB_ADD) {
        keel_change_add(world, entity, type);
    } else if (verb == VERB_REMOVE) {
        keel_change_remove(world, entity, type);
    } else {
        keel_change_destroy(world, entity);
    }
}
