#include "mass/compact.h"

static bool is_sparse(const Chunk *chunk) {
    return chunk->count <= chunk->archetype->max_rows / 2;
}

static bool have_equal_chunk_fragments(const Chunk *a, const Chunk *b) {
    const Archetype *archetype = a->archetype;
    for (uint32_t i = archetype->column_count; i < archetype->shared_begin; i++) {
        if (!keel_value_equal(archetype->types[i], a->cells[i].data, b->cells[i].data)) {
            return false;
        }
    }
    return true;
}

// Any two sparse chunks fit in one, so pairing them off leaves at most one.
static void compact_group(Storage *storage, Group *group) {
    Chunk *kept = NULL;
    for (Chunk *chunk = group->open, *next; chunk; chunk = next) {
        next = chunk->next_open;
        if (!is_sparse(chunk)) {
            continue;
        }
        if (kept && is_sparse(kept) && have_equal_chunk_fragments(kept, chunk)) {
            keel_storage_merge(storage, chunk, kept);
        } else {
            kept = chunk;
        }
    }
}

void keel_storage_compact(Storage *storage) {
    KEEL_ARRAY(Group *) groups = {0};
    for (size_t i = 0; i < storage->populated.count; i++) {
        const Archetype *archetype = storage->populated.items[i];
        // So the full chunks of a million idle entities are not touched.
        for (size_t k = 0; archetype->open_chunk_count > 1 && k < archetype->chunks.count; k++) {
            const Chunk *chunk = archetype->chunks.items[k];
            if (chunk->open && !chunk->previous_open && chunk->next_open) {
                keel_array_add(&groups, chunk->group);
            }
        }
    }
    for (size_t i = 0; i < groups.count; i++) {
        compact_group(storage, groups.items[i]);
    }
    keel_array_free(&groups);
    keel_storage_settle(storage);
}
