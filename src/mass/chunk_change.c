#include "mass/chunk_change.h"

#include "mass/observers.h"

static Rows all_rows(Chunk *chunk) {
    return (Rows){chunk, 0, chunk->count};
}

bool keel_chunk_has_parents(World *world, const Chunk *chunk) {
    for (uint32_t row = 0; world->hierarchy.relatives.count > 0 && row < chunk->count; row++) {
        if (keel_hierarchy_children(&world->hierarchy, chunk->entities[row]).count > 0) {
            return true;
        }
    }
    return false;
}

void keel_chunk_change_destroy(World *world, Chunk *chunk) {
    keel_observers_notify_rows(world, TRIGGER_REMOVE, NULL, all_rows(chunk));
    keel_storage_destroy_chunk(&world->storage, chunk);
}

static void start_member(Rows rows, uint32_t member, const void *value) {
    const Archetype *archetype = rows.chunk->archetype;
    if (member < archetype->column_count) {
        keel_chunk_fill(rows.chunk, member, rows.first, rows.count, value);
    } else if (member < archetype->shared_begin && value) {
        keel_value_assign(archetype->types[member], rows.chunk->cells[member].data, value);
    }
}

/// Whether a chunk can join the archetype as it is, and still be about the right size there.
static bool stays_whole(const Chunk *chunk, const Archetype *to) {
    const Archetype *from = chunk->archetype;
    if (to->cell_count - to->column_count != from->cell_count - from->column_count) {
        return false;
    }
    // A sparse chunk's rows are better off joining others, unless that would lose its own values.
    bool has_own_values = to->shared_begin > to->column_count;
    return (chunk->count >= to->max_rows / 2 || has_own_values) &&
           chunk->count <= to->max_rows + to->max_rows / 2;
}

/// Moves a chunk's entities to another group, whose archetype may have `gained` the edge's type.
static void move_chunk(World *world, Chunk *chunk, Group *to, Edge edge, bool gained,
                       const void *value) {
    Storage *storage = &world->storage;
    if (stays_whole(chunk, to->archetype)) {
        Rows rows = all_rows(keel_storage_relabel(storage, chunk, to, edge.index));
        if (gained) {
            start_member(rows, edge.index, value);
            keel_observers_notify_rows(world, TRIGGER_ADD, edge.type, rows);
        }
        return;
    }
    // The rows of one chunk can spread over many that each had a little room.
    size_t first_landing = world->landings.count;
    for (uint32_t done = 0, count = chunk->count; done < count;) {
        Rows landed = keel_storage_pour(storage, (Rows){chunk, done, count - done}, to, edge.index);
        if (gained) {
            start_member(landed, edge.index, value);
            keel_array_add(&world->landings, landed);
        }
        done += landed.count;
    }
    keel_storage_drop_chunk(storage, chunk);
    keel_storage_settle(storage);
    for (size_t i = first_landing; i < world->landings.count; i++) {
        keel_observers_notify_rows(world, TRIGGER_ADD, edge.type, world->landings.items[i]);
    }
    world->landings.count = first_landing;
}

static Group *group_with(Storage *storage, const Chunk *chunk, Archetype *archetype,
                         const KeelType *type, const void *value) {
    SharedValue *shared = type->flags & KEEL_TYPE_SHARED_FRAGMENT
                              ? keel_shared_values_intern(&storage->shared, type, value)
                              : NULL;
    return keel_storage_derive_group(storage, chunk->group, archetype, shared);
}

void keel_chunk_change_add(World *world, Chunk *chunk, const KeelType *type, const void *value) {
    Storage *storage = &world->storage;
    Edge edge = keel_archetypes_cross(&storage->archetypes, chunk->archetype, type);
    move_chunk(world, chunk, group_with(storage, chunk, edge.to, type, value), edge, true, value);
}

void keel_chunk_change_overwrite(World *world, Chunk *chunk, const KeelType *type,
                                 const void *value) {
    Storage *storage = &world->storage;
    Archetype *archetype = chunk->archetype;
    uint32_t member = keel_archetype_find(archetype, type);
    if (member < archetype->shared_begin) {
        if (member < archetype->column_count) {
            keel_chunk_release_column(chunk, member, 0, chunk->count);
        }
        start_member(all_rows(chunk), member, value ? value : type->defaults);
        keel_chunk_mark(chunk, member, storage->clock);
    } else if (member < archetype->cell_count) {
        Group *to = group_with(storage, chunk, archetype, type, value);
        if (to != chunk->group) {
            move_chunk(world, chunk, to, (Edge){type, archetype, NO_MEMBER}, false, NULL);
        }
    }
}

void keel_chunk_change_remove(World *world, Chunk *chunk, const KeelType *type) {
    Storage *storage = &world->storage;
    keel_observers_notify_rows(world, TRIGGER_REMOVE, type, all_rows(chunk));
    Edge edge = keel_archetypes_cross(&storage->archetypes, chunk->archetype, type);
    if (edge.index < chunk->archetype->column_count) {
        keel_chunk_release_column(chunk, edge.index, 0, chunk->count);
    }
    move_chunk(world, chunk, keel_storage_group_across(storage, chunk, edge.to), edge, false, NULL);
}
