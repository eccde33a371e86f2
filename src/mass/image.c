// Makes an image of a world, walks it and frees it.
#include "mass/image.h"

#include "mass/flush.h"

#include <string.h>

typedef KEEL_MAP(const SharedValue *, uint32_t) SharedIndices;

static uint32_t index_shared(Image *image, SharedIndices *indices, const SharedValue *value) {
    uint32_t *index = keel_map_find_or_add(indices, value);
    if (indices->count > image->shared.count) {
        *index = (uint32_t)image->shared.count;
        keel_array_add(&image->shared,
                       (ImageValue){value->type, value->data, value->data, value->serial});
        keel_array_add(&image->world.shared,
                       (KeelImageShared){value->writable, value->changed, NULL});
    }
    return *index;
}

static void capture_chunk(Image *image, SharedIndices *indices, const Chunk *chunk) {
    const Archetype *archetype = chunk->archetype;
    keel_array_add(&image->chunks, (ImageChunk){.entities = chunk->entities,
                                                .count = chunk->count,
                                                .arrived = chunk->arrived,
                                                .first_cell = image->cells.count});
    for (uint32_t i = 0; i < archetype->type_count; i++) {
        ImageCell cell = {0};
        if (i < archetype->shared_begin) {
            cell = (ImageCell){chunk->cells[i].data, chunk->cells[i].changed, 0};
        } else if (i < archetype->cell_count) {
            cell.shared = index_shared(image, indices, keel_chunk_shared(chunk, i));
        }
        keel_array_add(&image->cells, cell);
    }
}

static void rank_open_chunks(const Archetype *archetype, ImageChunk *chunks) {
    for (size_t i = 0; i < archetype->chunks.count; i++) {
        const Chunk *chunk = archetype->chunks.items[i];
        if (chunk == chunk->group->open) {
            for (uint32_t rank = 1; chunk; chunk = chunk->next_open) {
                chunks[chunk->position].open_rank = rank++;
            }
        }
    }
}

static void capture_table(Image *image, SharedIndices *indices, const Archetype *archetype) {
    const ImageTable table = {image->types.count, archetype->type_count, image->chunks.count,
                              archetype->chunks.count};
    keel_array_add(&image->tables, table);
    keel_array_append(&image->types, archetype->types, archetype->type_count);
    for (size_t i = 0; i < archetype->chunks.count; i++) {
        capture_chunk(image, indices, archetype->chunks.items[i]);
    }
    rank_open_chunks(archetype, &image->chunks.items[table.first_chunk]);
}

/// A config or the game may hold a writable value that no entity has at the moment.
static void capture_held_values(Image *image, SharedIndices *indices, const World *world) {
    const Recipes *recipes = &world->recipes;
    for (size_t i = 0; i < recipes->config_shares.count; i++) {
        KeelEntityConfig *config = keel_weak_object_get(recipes->config_shares.keys[i].config);
        if (config) {
            uint32_t index = index_shared(image, indices, recipes->config_shares.values[i]);
            image->world.shared.items[index].config = config;
        }
    }
    const SharedValues *shared = &world->storage.shared;
    for (size_t i = 0; i < shared->by_address.count; i++) {
        if (shared->by_address.values[i]->held) {
            index_shared(image, indices, shared->by_address.values[i]);
        }
    }
}

void keel_image_capture(Image *image, World *world) {
    keel_flush_deferred(world);
    const Storage *storage = &world->storage;
    KeelImageWorld *state = &image->world;
    *state = (KeelImageWorld){.frame = world->frame.number,
                              .seed = world->desc.seed,
                              .playing = world->playing,
                              .clock = storage->clock,
                              .key_count = world->key_count,
                              .last_identity = world->last_identity,
                              .has_identities = world->has_identities,
                              .slot_count = (uint32_t)storage->slots.count};
    keel_array_append(&state->free_handles, storage->free_handles.items,
                      storage->free_handles.count);
    keel_array_append(&state->reserved, world->reserved.keys, world->reserved.count);
    keel_image_capture_processors(state, world);
    keel_image_capture_signals(state, world);
    keel_grid_capture(world, &state->grid);

    SharedIndices indices = {0};
    for (size_t i = 0; i < storage->populated.count; i++) {
        capture_table(image, &indices, storage->populated.items[i]);
    }
    capture_held_values(image, &indices, world);
    keel_map_free(&indices);
}

KeelObjects keel_world_list_residents(const World *world) {
    KeelObjects residents = {0};
    for (size_t i = 0; i < keel_subsystems_count(&world->subsystems); i++) {
        keel_array_add(&residents, keel_subsystems_at(&world->subsystems, i));
    }
    for (size_t i = 0; i < world->schedule->steps.count; i++) {
        const Step *step = world->schedule->steps.items[i];
        if (step->object && step->candidate.phase <= KEEL_PHASE_FRAME_END) {
            keel_array_add(&residents, step->object);
        }
    }
    return residents;
}

void keel_image_copy_values(const KeelType *type, void *to, const void *from, size_t count) {
    if (!(type->flags & KEEL_TYPE_OWNS_MEMORY)) {
        memcpy(to, from, count * type->size);
        return;
    }
    for (size_t offset = 0; offset < count * type->size; offset += type->size) {
        keel_value_copy(type, (char *)to + offset, (const char *)from + offset);
    }
}

static void visit_chunk(const Image *image, const ImageTable *table, const ImageChunk *chunk,
                        ValueVisitor visitor) {
    for (size_t i = 0; i < table->type_count; i++) {
        const KeelType *type = image->types.items[table->first_type + i];
        char *values = image->cells.items[chunk->first_cell + i].values;
        if (values) {
            visitor.visit(visitor.context, type, values, keel_image_value_count(type, chunk));
        }
    }
}

void keel_image_visit(const Image *image, ValueVisitor visitor) {
    for (size_t i = 0; i < image->shared.count; i++) {
        visitor.visit(visitor.context, image->shared.items[i].type, image->shared.items[i].data, 1);
    }
    for (size_t i = 0; i < image->tables.count; i++) {
        const ImageTable *table = &image->tables.items[i];
        for (size_t k = 0; k < table->chunk_count; k++) {
            visit_chunk(image, table, &image->chunks.items[table->first_chunk + k], visitor);
        }
    }
}

static void destroy_values(void *context, const KeelType *type, void *values, size_t count) {
    (void)context;
    for (size_t i = 0; (type->flags & KEEL_TYPE_OWNS_MEMORY) && i < count; i++) {
        keel_value_destroy(type, (char *)values + i * type->size);
    }
}

void keel_image_destroy_values(const Image *image) {
    keel_image_visit(image, (ValueVisitor){destroy_values, NULL});
}

void keel_image_clear(Image *image) {
    keel_value_destroy(KEEL_TYPE(KeelImageWorld), &image->world);
    keel_array_clear(&image->shared);
    keel_array_clear(&image->tables);
    keel_array_clear(&image->types);
    keel_array_clear(&image->chunks);
    keel_array_clear(&image->cells);
}

void keel_image_free(Image *image) {
    keel_value_destroy(KEEL_TYPE(KeelImageWorld), &image->world);
    keel_array_free(&image->shared);
    keel_array_free(&image->tables);
    keel_array_free(&image->types);
    keel_array_free(&image->chunks);
    keel_array_free(&image->cells);
}
