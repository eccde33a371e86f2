/// A chunk: rows of one archetype and one group, with an aligned array for each fragment.
#pragma once

#include "mass/archetype.h"

/// A slot holds a row and a chunk's id in 32 bits.
#define ROW_BITS 11
#define MAX_ROWS (1U << ROW_BITS)
#define MAX_CHUNKS (1U << (32 - ROW_BITS))

/// Where one member's values are. With a stride of 0, all rows see the same value.
typedef struct Cell {
    char *data;
    size_t stride;
    uint64_t changed; ///< The world's clock at the last write.
} Cell;

struct Chunk {
    Archetype *archetype;
    KeelEntity *entities; ///< The start of the block that also holds the cells' data.
    uint32_t count;
    uint32_t capacity; ///< It grows up to the archetype's `max_rows`, and no result depends on it.
    uint32_t id;
    bool open;        ///< It is on its group's list of chunks that may have room.
    uint64_t arrived; ///< The clock when a row last came, which counts as a change to every cell.
    void **arguments; ///< For the loops of the archetype's processors; null until they are bound.
    Group *group;
    Chunk *next_open, *previous_open;
    size_t position; ///< In the archetype's `chunks`.
    Cell cells[];
};

KEEL_ALWAYS_INLINE char *keel_cell_at(const Cell *cell, size_t row) {
    return cell->data + row * cell->stride;
}

/// `memcpy` without the call, for the sizes that most fragments have.
KEEL_ALWAYS_INLINE void keel_copy_small(char *restrict to, const char *restrict from, size_t size) {
    if (size - 8 <= 8) {
        __builtin_memcpy(to, from, 8);
        __builtin_memcpy(to + size - 8, from + size - 8, 8);
    } else if (size - 4 <= 4) {
        __builtin_memcpy(to, from, 4);
        __builtin_memcpy(to + size - 4, from + size - 4, 4);
    } else if (size - 16 <= 16) {
        __builtin_memcpy(to, from, 16);
        __builtin_memcpy(to + size - 16, from + size - 16, 16);
    } else {
        __builtin_memcpy(to, from, size);
    }
}

/// Fills uninitialised memory with a copy of `value`, or with the defaults if that is null.
KEEL_ALWAYS_INLINE void keel_fragment_init(const KeelType *type, void *to, const void *value) {
    const void *from = value ? value : type->defaults;
    if (KEEL_UNLIKELY(type->flags & KEEL_TYPE_OWNS_MEMORY)) {
        keel_value_copy(type, to, from);
    } else {
        keel_copy_small(to, from, type->size);
    }
}

/// How many rows of the archetype make a full chunk.
uint32_t keel_chunk_max_rows(const Archetype *archetype);

/// An empty chunk with room for at least `rows`, or for a full chunk's. Its chunk fragments have
/// their defaults; the caller fills in the cells of shared fragments.
Chunk *keel_chunk_create(Archetype *archetype, size_t rows);

/// Moves the rows to a larger block, and returns the old one for the caller to free.
void *keel_chunk_grow(Chunk *chunk, size_t rows);

/// Gives `count` rows of a column copies of `value`, or the defaults if that is null.
void keel_chunk_fill(Chunk *chunk, uint32_t column, uint32_t row, uint32_t count,
                     const void *value);

/// Frees what `count` values of a column own.
void keel_chunk_release_column(Chunk *chunk, uint32_t column, uint32_t row, uint32_t count);

/// Frees what the fragments of `count` rows own.
void keel_chunk_release_rows(Chunk *chunk, uint32_t row, uint32_t count);

/// Drops the loops' arguments, once the cells have moved or other loops apply.
void keel_chunk_unbind(Chunk *chunk);

/// Frees the chunk and its chunk fragments, but not what its rows own.
void keel_chunk_destroy(Chunk *chunk);
