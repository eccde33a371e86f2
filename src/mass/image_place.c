// Puts an image's entities into a world: in place of those that are there, or among them.
#include "mass/flush.h"
#include "mass/identities.h"
#include "mass/image.h"
#include "mass/observers.h"

#include <keel/core/memory.h>
#include <keel/mass/snapshot.h>
#include <keel/object/collector.h>

#include <string.h>

typedef struct Placing {
    const Image *image;
    World *world;
    Storage *storage;
    ValueVisitor relink;
    KEEL_ARRAY(Archetype *) archetypes; ///< For each table.
    KEEL_ARRAY(SharedValue *) shared;   ///< For each of the image's. The placing is a user of each.
} Placing;

static void relink(const Placing *placing, const KeelType *type, void *values, size_t count) {
    if (placing->relink.visit) {
        placing->relink.visit(placing->relink.context, type, values, count);
    }
}

/// The game may hold a writable value's address, so one that still exists is used again.
static SharedValue *obtain_shared(const Placing *placing, const ImageValue *saved, bool writable) {
    SharedValues *values = &placing->storage->shared;
    SharedValue *value = keel_shared_values_find(values, saved->type, saved->origin);
    bool exists = value && value->serial == saved->serial;
    void *data = keel_alloc_aligned(saved->type->size, saved->type->alignment);
    keel_value_copy(saved->type, data, saved->data);
    relink(placing, saved->type, data, 1);
    if (writable && exists) {
        keel_value_assign_saved(saved->type, value->data, data);
    } else if (writable) {
        value = keel_shared_values_add_writable(values, saved->type, data);
        value->held = false;
        value->users = 0;
    } else if (!exists || placing->relink.visit) {
        value = keel_shared_values_intern(values, saved->type, data);
    }
    keel_value_destroy(saved->type, data);
    keel_free(data);
    value->users++;
    return value;
}

static Placing begin(const Image *image, World *world, ValueVisitor relinker) {
    Placing placing = {
        .image = image, .world = world, .storage = &world->storage, .relink = relinker};
    Types types = {0};
    for (size_t i = 0; i < image->tables.count; i++) {
        const ImageTable *table = &image->tables.items[i];
        keel_array_clear(&types);
        for (size_t k = 0; k < table->type_count; k++) {
            keel_array_add(&types, image->types.items[table->first_type + k]);
        }
        keel_array_add(&placing.archetypes,
                       keel_archetypes_intern(&world->storage.archetypes, &types));
    }
    keel_array_free(&types);
    for (size_t i = 0; i < image->shared.count; i++) {
        keel_array_add(&placing.shared, obtain_shared(&placing, &image->shared.items[i],
                                                      image->world.shared.items[i].writable));
    }
    return placing;
}

static void end(Placing *placing) {
    for (size_t i = 0; i < placing->shared.count; i++) {
        keel_shared_values_release(&placing->storage->shared, placing->shared.items[i]);
    }
    keel_array_free(&placing->shared);
    keel_array_free(&placing->archetypes);
}

/// One of the image's chunks.
typedef struct Source {
    const ImageChunk *chunk;
    const ImageTable *table;
    Archetype *archetype;
} Source;

/// Steps through the chunks in storage order, from a zeroed `source`.
static bool next_source(const Placing *placing, Source *source) {
    const Image *image = placing->image;
    size_t next = source->chunk ? (size_t)(source->chunk - image->chunks.items) + 1 : 0;
    if (next == image->chunks.count) {
        return false;
    }
    const ImageTable *table = source->table ? source->table : image->tables.items;
    while (next >= table->first_chunk + table->chunk_count) {
        table++;
    }
    *source = (Source){&image->chunks.items[next], table,
                       keel_array_at(&placing->archetypes, (size_t)(table - image->tables.items))};
    return true;
}

static const KeelType *type_at(const Placing *placing, const Source *source, size_t index) {
    return placing->image->types.items[source->table->first_type + index];
}

static const ImageCell *cell_at(const Placing *placing, const Source *source, size_t index) {
    return &placing->image->cells.items[source->chunk->first_cell + index];
}

static void fill_group_key(const Placing *placing, const Source *source) {
    const Archetype *archetype = source->archetype;
    keel_array_resize(&placing->storage->group_key,
                      archetype->cell_count - archetype->shared_begin);
    for (size_t i = 0; i < source->table->type_count; i++) {
        const KeelType *type = type_at(placing, source, i);
        if (type->flags & KEEL_TYPE_SHARED_FRAGMENT) {
            uint32_t place = keel_archetype_find(archetype, type) - archetype->shared_begin;
            placing->storage->group_key.items[place] =
                keel_array_at(&placing->shared, cell_at(placing, source, i)->shared);
        }
    }
}

static Group *group_for(const Placing *placing, const Source *source) {
    fill_group_key(placing, source);
    return keel_storage_group(placing->storage, source->archetype);
}

/// Fills uninitialised rows from the source's, from `first` on, and replaces the chunk fragments.
static void fill_rows(const Placing *placing, const Source *source, uint32_t first, Rows rows) {
    for (size_t i = 0; i < source->table->type_count; i++) {
        const KeelType *type = type_at(placing, source, i);
        const ImageCell *from = cell_at(placing, source, i);
        uint32_t member = keel_archetype_find(source->archetype, type);
        if (member >= source->archetype->shared_begin) {
            continue;
        }
        Cell *to = &rows.chunk->cells[member];
        char *values = keel_cell_at(to, rows.first);
        bool is_column = member < source->archetype->column_count;
        if (is_column) {
            keel_image_copy_values(type, values, from->values + first * type->size, rows.count);
        } else {
            keel_value_assign(type, values, from->values);
        }
        relink(placing, type, values, is_column ? rows.count : 1);
    }
}

static void link_parents(World *world, Rows rows) {
    if (keel_archetype_has(rows.chunk->archetype, KEEL_TYPE(KeelParent))) {
        keel_hierarchy_link(&world->hierarchy, &world->storage, rows);
    }
}

// Replacing

typedef KEEL_ARRAY(Chunk *) Chunks;

static Chunks list_chunks(const Storage *storage) {
    Chunks chunks = {0};
    for (size_t i = 0; i < storage->populated.count; i++) {
        const Archetype *archetype = storage->populated.items[i];
        keel_array_append(&chunks, archetype->chunks.items, archetype->chunks.count);
    }
    return chunks;
}

static bool holds_same_entities(const Placing *placing, const Source *source, const Chunk *chunk) {
    if (chunk->archetype != source->archetype || chunk->count != source->chunk->count) {
        return false;
    }
    fill_group_key(placing, source);
    for (size_t i = 0; i < placing->storage->group_key.count; i++) {
        if (chunk->group->shared[i] != placing->storage->group_key.items[i]) {
            return false;
        }
    }
    return !memcmp(chunk->entities, source->chunk->entities, chunk->count * sizeof(KeelEntity));
}

/// A short rollback usually finds every entity where it was, and then only values are copied.
static bool can_reuse(const Placing *placing, const Chunks *chunks) {
    bool same = chunks->count == placing->image->chunks.count;
    Source source = {0};
    for (size_t i = 0; same && next_source(placing, &source); i++) {
        same = holds_same_entities(placing, &source, keel_array_at(chunks, i));
    }
    return same;
}

/// Leaves a chunk for each of the image's, with its entities and with uninitialised rows.
static Chunks seat_entities(const Placing *placing) {
    Storage *storage = placing->storage;
    Chunks chunks = list_chunks(storage);
    bool reuses = can_reuse(placing, &chunks);
    if (reuses) {
        for (size_t i = 0; i < chunks.count; i++) {
            keel_chunk_release_rows(chunks.items[i], 0, chunks.items[i]->count);
        }
    } else {
        keel_storage_clear(storage);
        keel_array_clear(&chunks);
    }
    keel_array_resize(&storage->slots, placing->image->world.slot_count);
    for (Source source = {0}; !reuses && next_source(placing, &source);) {
        keel_storage_add_seated_chunk(storage, group_for(placing, &source), source.chunk->entities,
                                      source.chunk->count);
        keel_array_add(&chunks, keel_array_last(&source.archetype->chunks));
    }
    storage->revision++;
    return chunks;
}

static void restore_marks(const Placing *placing, const Source *source, Chunk *chunk) {
    chunk->arrived = source->chunk->arrived;
    for (size_t i = 0; i < source->table->type_count; i++) {
        uint32_t member = keel_archetype_find(source->archetype, type_at(placing, source, i));
        if (member < source->archetype->shared_begin) {
            chunk->cells[member].changed = cell_at(placing, source, i)->changed;
        }
    }
}

typedef struct OpenChunk {
    uint32_t rank;
    uint32_t index;
} OpenChunk;

static int compare_last_first(const void *left, const void *right) {
    const OpenChunk *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank)
                              : (a->index < b->index) - (a->index > b->index);
}

static void restore_open_lists(const Image *image, const Chunks *chunks) {
    KEEL_ARRAY(OpenChunk) open = {0};
    for (uint32_t i = 0; i < chunks->count; i++) {
        keel_storage_set_open(chunks->items[i], false);
        if (image->chunks.items[i].open_rank) {
            keel_array_add(&open, (OpenChunk){image->chunks.items[i].open_rank, i});
        }
    }
    keel_array_sort(&open, compare_last_first);
    for (size_t i = 0; i < open.count; i++) {
        keel_storage_set_open(keel_array_at(chunks, open.items[i].index), true);
    }
    keel_array_free(&open);
}

static void restore_shared(const Placing *placing) {
    Recipes *recipes = &placing->world->recipes;
    for (size_t i = 0; i < recipes->config_shares.count; i++) {
        keel_shared_values_release(&placing->storage->shared, recipes->config_shares.values[i]);
    }
    keel_map_clear(&recipes->config_shares);
    for (size_t i = 0; i < placing->shared.count; i++) {
        KeelImageShared saved = placing->image->world.shared.items[i];
        SharedValue *value = placing->shared.items[i];
        relink(placing, KEEL_TYPE(KeelImageShared), &saved, 1);
        value->changed = saved.changed;
        const ConfigShare share = {keel_object_weak(saved.config), value->type};
        if (saved.config && saved.writable && !keel_map_contains(&recipes->config_shares, share)) {
            keel_map_add(&recipes->config_shares, share, value);
            value->users++;
        }
    }
}

static void restore_bookkeeping(const KeelImageWorld *image, World *world) {
    Storage *storage = &world->storage;
    world->frame.number = image->frame;
    world->frame.time = (double)image->frame * world->desc.frame_seconds;
    world->desc.seed = image->seed;
    world->key_count = image->key_count;
    world->last_identity = image->last_identity;
    world->has_identities = image->has_identities;
    keel_map_clear(&world->event_counts);
    world->playing &= image->playing;
    storage->clock = image->clock;
    keel_array_clear(&storage->free_handles);
    keel_array_append(&storage->free_handles, image->free_handles.items, image->free_handles.count);
    keel_set_clear(&world->reserved);
    for (size_t i = 0; i < image->reserved.count; i++) {
        keel_set_add(&world->reserved, image->reserved.items[i]);
    }
    keel_image_restore_signals(image, world);
    keel_grid_restore(world, &image->grid);
}

void keel_image_dismiss_entities(World *world) {
    keel_observers_notify_all_leave(world);
    keel_command_buffer_clear(&world->deferred.open);
}

void keel_image_place(const Image *image, World *world, ValueVisitor relinker) {
    Placing placing = begin(image, world, relinker);
    Chunks chunks = seat_entities(&placing);
    keel_hierarchy_free(&world->hierarchy);
    Source source = {0};
    for (size_t i = 0; next_source(&placing, &source); i++) {
        const Rows rows = {keel_array_at(&chunks, i), 0, source.chunk->count};
        fill_rows(&placing, &source, 0, rows);
        restore_marks(&placing, &source, rows.chunk);
        link_parents(world, rows);
    }
    restore_open_lists(image, &chunks);
    restore_shared(&placing);
    restore_bookkeeping(&image->world, world);
    keel_array_free(&chunks);
    end(&placing);
}

static void call_post_load(World *world, const KeelObjects *objects) {
    world->stepping = true;
    for (size_t i = 0; i < objects->count; i++) {
        if (keel_object_is_valid(objects->items[i])) {
            keel_object_post_load(objects->items[i]);
        }
    }
    world->stepping = false;
}

void keel_image_announce(World *world, const KeelObjects *objects) {
    uint64_t key_count = world->key_count; // A run that never stopped has used no more.
    call_post_load(world, objects);
    keel_observers_notify_all_loaded(world);
    keel_flush_any_reactions(world);
    world->key_count = key_count;
}

// Merging

KeelEntity keel_world_future_handle(const World *world, size_t earlier) {
    const Storage *storage = &world->storage;
    size_t free_count = storage->free_handles.count;
    return earlier < free_count
               ? storage->free_handles.items[free_count - 1 - earlier]
               : (KeelEntity){(uint32_t)(storage->slots.count + earlier - free_count), 1};
}

typedef KEEL_ARRAY(Rows) Landings;

/// Rows that shared chunk fragments get chunks of their own.
static void append_chunk(const Placing *placing, const Source *source, Landings *landings) {
    Storage *storage = placing->storage;
    Group *group = group_for(placing, source);
    bool stands_apart = source->archetype->shared_begin > source->archetype->column_count;
    for (uint32_t done = 0; done < source->chunk->count;) {
        uint32_t left = source->chunk->count - done;
        Chunk *chunk = stands_apart ? keel_storage_add_chunk(storage, group, left)
                                    : keel_storage_make_room(storage, group, left);
        uint32_t room = chunk->capacity - chunk->count;
        const Rows rows = {chunk, chunk->count, left < room ? left : room};
        fill_rows(placing, source, done, rows);
        keel_storage_append(storage, chunk, rows.count);
        keel_array_add(landings, rows);
        done += rows.count;
    }
}

void keel_image_merge(const Image *image, World *world, const KeelObjects *objects) {
    Placing placing = begin(image, world, (ValueVisitor){0});
    Landings landings = {0};
    for (Source source = {0}; next_source(&placing, &source);) {
        append_chunk(&placing, &source, &landings);
    }
    keel_storage_settle(&world->storage);
    end(&placing);
    for (size_t i = 0; i < landings.count; i++) {
        link_parents(world, landings.items[i]);
        keel_identities_renew(world, landings.items[i]);
    }
    world->has_identities |= image->world.has_identities;
    keel_image_merge_signals(&image->world, world);

    // A hook may move entities, so they are remembered by their handles.
    KEEL_ARRAY(KeelEntity) entities = {0};
    for (size_t i = 0; i < landings.count; i++) {
        Rows rows = landings.items[i];
        keel_array_append(&entities, rows.chunk->entities + rows.first, rows.count);
    }
    world->merge_shift = world->frame.time - (double)image->world.frame * world->desc.frame_seconds;
    call_post_load(world, objects);
    const Notice notice = {.trigger = TRIGGER_LOAD, .cause = KEEL_CAUSE_LOAD};
    for (size_t i = 0; i < entities.count; i++) {
        Row row = keel_storage_find(&world->storage, entities.items[i]);
        if (row.chunk) {
            keel_observers_notify(world, &notice, (Rows){row.chunk, row.index, 1});
        }
    }
    world->merge_shift = 0;
    keel_flush_any_reactions(world);
    keel_array_free(&entities);
    keel_array_free(&landings);
}
