#include "mass/change.h"

static Row join_shared(Storage *storage, Row row, Archetype *archetype, SharedValue *value) {
    Group *group = keel_storage_derive_group(storage, row.chunk->group, archetype, value);
    if (group == row.chunk->group) {
        return row;
    }
    return keel_storage_move(storage, row, keel_storage_room(storage, group), NO_MEMBER);
}

static void overwrite(Storage *storage, Row row, uint32_t member, const void *value) {
    const KeelType *type = row.chunk->archetype->types[member];
    keel_value_assign(type, keel_cell_at(&row.chunk->cells[member], row.index),
                      value ? value : type->defaults);
    keel_chunk_mark(row.chunk, member, storage->clock);
}

Row keel_change_gain_cell(World *world, Row row, Edge edge, const void *value) {
    Storage *storage = &world->storage;
    if (edge.type->flags & KEEL_TYPE_SHARED_FRAGMENT) {
        return join_shared(storage, row, edge.to,
                           keel_shared_values_intern(&storage->shared, edge.type, value));
    }
    Chunk *to = keel_storage_room(storage, keel_storage_group_across(storage, row.chunk, edge.to));
    if (value) {
        overwrite(storage, (Row){to, 0}, edge.index, value);
    }
    return keel_storage_move(storage, row, to, NO_MEMBER);
}

void keel_change_destroy_tree(World *world, KeelEntity root) {
    KEEL_ARRAY(KeelEntity) above = {0};
    for (KeelEntity entity = root; entity.generation;) {
        KeelEntityList children = keel_hierarchy_children(&world->hierarchy, entity);
        if (children.count > 0) {
            keel_array_add(&above, entity);
            entity = children.items[children.count - 1];
        } else {
            keel_change_destroy_row(world, keel_storage_find(&world->storage, entity));
            entity = above.count > 0 ? keel_array_pop(&above) : KEEL_NO_ENTITY;
        }
    }
    keel_array_free(&above);
}

static bool closes_cycle(const World *world, KeelEntity child, const KeelParent *parent) {
    return parent && keel_storage_find(&world->storage, parent->entity).chunk &&
           keel_hierarchy_is_within(&world->hierarchy, parent->entity, child);
}

bool keel_change_set(World *world, KeelEntity entity, const KeelType *type, const void *value) {
    Storage *storage = &world->storage;
    Row row = keel_storage_find(storage, entity);
    if (!row.chunk) {
        return false;
    }
    bool is_parent = type == KEEL_TYPE(KeelParent);
    if (is_parent && closes_cycle(world, entity, value)) {
        return false;
    }
    Archetype *archetype = row.chunk->archetype;
    uint32_t member = keel_archetype_find(archetype, type);
    if (member == NO_MEMBER) {
        keel_change_gain(world, row, type, value);
    } else if (is_parent) {
        Rows rows = {row.chunk, row.index, 1};
        keel_hierarchy_unlink(&world->hierarchy, rows);
        overwrite(storage, row, member, value);
        keel_hierarchy_link(&world->hierarchy, storage, rows);
    } else if (member < archetype->shared_begin) {
        overwrite(storage, row, member, value);
    } else if (member < archetype->cell_count) {
        join_shared(storage, row, archetype,
                    keel_shared_values_intern(&storage->shared, type, value));
        keel_storage_settle(storage);
    }
    return true;
}
