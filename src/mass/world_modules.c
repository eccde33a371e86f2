#include "mass/world_modules.h"

#include "mass/world_state.h"

static void visit_chunk(const Chunk *chunk, KeelFragmentVisitor *visitor, void *context) {
    const Archetype *archetype = chunk->archetype;
    for (uint32_t i = 0; i < archetype->type_count; i++) {
        const KeelType *type = archetype->types[i];
        if (i < archetype->shared_begin) {
            visitor(context, type, keel_cell_at(&chunk->cells[i], 0),
                    i < archetype->column_count ? chunk->count : 1);
        } else if (i < archetype->cell_count) {
            visitor(context, type, keel_chunk_shared(chunk, i)->data, 1);
        } else {
            visitor(context, type, NULL, 0);
        }
    }
}

void keel_world_visit_entities(const KeelWorld *world, KeelFragmentVisitor *visitor,
                               void *context) {
    const Storage *storage = &world->state->storage;
    for (size_t i = 0; i < storage->chunks.count; i++) {
        if (storage->chunks.items[i]) {
            visit_chunk(storage->chunks.items[i], visitor, context);
        }
    }
}

void keel_world_visit_shared_values(KeelWorld *world, KeelFragmentVisitor *visitor, void *context) {
    SharedValues *shared = &world->state->storage.shared;
    keel_shared_values_sweep(shared);
    for (size_t i = 0; i < shared->by_address.count; i++) {
        visitor(context, shared->by_address.values[i]->type, shared->by_address.values[i]->data, 1);
    }
}

void keel_world_forget_module(KeelWorld *world, const KeelRegistration *module) {
    World *state = world->state;
    keel_recipes_forget_types(&state->recipes);
    keel_archetypes_forget_module(&state->storage.archetypes, module);
    for (size_t i = 0; i < state->queries.count; i++) {
        keel_array_free(&state->queries.keys[i]->verdicts);
    }
    keel_plan_discard(state);
}
