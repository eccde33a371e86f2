// Entities with a KeelIdentity are found in the order of their ids. Few come and go in a frame, so
// only those are sorted, and merged with the order of the frame before.
#include "mass/grid_state.h"
#include "mass/identities.h"

static int compare_ranked(const void *left, const void *right) {
    const GridRanked *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->slot > b->slot) - (a->slot < b->slot);
}

static void note_source(Grid *grid, const Chunk *chunk) {
    const KeelIdentity *identities = keel_rows_identities(chunk, 0);
    for (uint32_t row = 0; row < chunk->count; row++) {
        GridRanked now = {identities ? identities[row].id : 0, chunk->entities[row].index, true};
        uint32_t key = grid->keys.items[now.slot];
        GridRanked *before = key < grid->ranked.count ? &grid->ranked.items[key] : NULL;
        if (before && before->slot == now.slot && before->id == now.id) {
            before->is_present = true;
        } else {
            keel_array_add(&grid->newcomers, now);
        }
    }
}

/// Drops those that have gone, and then merges the newcomers in from the back.
static void merge_newcomers(Grid *grid) {
    size_t kept = 0, fresh = grid->newcomers.count;
    for (size_t key = 0; key < grid->ranked.count; key++) {
        grid->ranked.items[kept] = grid->ranked.items[key];
        kept += grid->ranked.items[key].is_present;
    }
    keel_array_resize(&grid->ranked, kept + fresh);
    GridRanked *ranked = grid->ranked.items;
    const GridRanked *newcomers = grid->newcomers.items;
    for (size_t key = grid->ranked.count; key-- > 0;) {
        bool takes_fresh = fresh > 0 && (kept == 0 || compare_ranked(&ranked[kept - 1],
                                                                     &newcomers[fresh - 1]) < 0);
        ranked[key] = takes_fresh ? newcomers[--fresh] : ranked[--kept];
        ranked[key].is_present = false;
        grid->keys.items[ranked[key].slot] = (uint32_t)key;
    }
}

void keel_grid_order_by_identity(Grid *grid, size_t slot_count) {
    keel_array_resize(&grid->keys, slot_count);
    keel_array_clear(&grid->newcomers);
    for (size_t i = 0; i < grid->sources.count; i++) {
        note_source(grid, grid->sources.items[i].chunk);
    }
    keel_array_sort(&grid->newcomers, compare_ranked);
    merge_newcomers(grid);
}
