/// What the spatial grid is made of: its entities in the order of their keys, and again by bucket.
#pragma once

#include "mass/archetype.h"

#include <keel/mass/grid.h>

/// An entity as it was at the rebuild.
typedef struct GridEntry {
    KeelPoint position;
    uint32_t kind;     ///< Where its types begin in `kinds`.
    uint32_t key;      ///< Its place in the order of results: its slot, unless there are ids.
    KeelEntity entity; ///< Its generation is 0 where there is no entity.
} GridEntry;

/// An entry on its way to its bucket.
typedef struct GridTicket {
    uint32_t key, bucket;
} GridTicket;

/// An entity in the order of ids, in which those that have none come first.
typedef struct GridRanked {
    uint64_t id;
    uint32_t slot;
    bool is_present;
} GridRanked;

/// A chunk with positions.
typedef struct GridSource {
    const Chunk *chunk;
    uint32_t column, kind;
} GridSource;

typedef struct KeelSpatialGridState {
    KeelPositionLayout layout;
    double cells_a_unit;
    uint32_t bucket_mask;
    KEEL_ARRAY(GridEntry) by_key;
    KEEL_ARRAY(GridEntry) by_bucket; ///< Within a bucket, by key.
    KEEL_ARRAY(uint32_t) starts;     ///< Of each bucket, and the end of the last.
    Types kinds;                     ///< The types of each archetype, tags first, ended by null.

    bool is_confined;
    KeelPoint known_from, known_to;

    // Only in a world with ids.
    KEEL_ARRAY(GridRanked) ranked, newcomers;
    KEEL_ARRAY(uint32_t) keys; ///< By slot.

    // Scratch for the rebuild.
    KEEL_ARRAY(GridSource) sources;
    KEEL_ARRAY(uint32_t) buckets; ///< By key.
    KEEL_ARRAY(uint32_t) cursors; ///< For each block of keys, one for each region of buckets.
    KEEL_ARRAY(GridTicket) tickets;
    uint32_t block_count, region_count, region_shift;
} Grid;

/// Fills `ranked` and `keys` for the entities of `sources`.
void keel_grid_order_by_identity(Grid *grid, size_t slot_count);

/// The cell along one axis. All that lie past the limit share the last.
KEEL_ALWAYS_INLINE int64_t keel_grid_cell(const Grid *grid, double coordinate) {
    const double limit = 0x1p60, exact = coordinate * grid->cells_a_unit;
    double held = exact > -limit ? (exact < limit ? exact : limit) : -limit;
    int64_t cell = (int64_t)held;
    return cell - (held < (double)cell);
}

/// Runs of eight cells along x get neighbouring buckets, so a search touches few cache lines.
KEEL_ALWAYS_INLINE uint32_t keel_grid_bucket(const Grid *grid, int64_t x, int64_t y, int64_t z) {
    uint64_t run = ((uint64_t)z * KEEL_HASH_STEP + (uint64_t)y) * KEEL_HASH_STEP + (uint64_t)x / 8;
    return (uint32_t)(keel_hash_scramble(run) + (uint64_t)x % 8) & grid->bucket_mask;
}
