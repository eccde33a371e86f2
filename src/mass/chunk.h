/// A chunk: rows of one archetype and one group, with an aligned array for each fragment.
#pragma once

#include "mass/archetype.h"

#include <keel/mass/lookup.h>

#define MAX_ROWS (1U << KEEL_ROW_BITS)
#define MAX_CHUNKS (1U << (32 - KEEL_ROW_BITS))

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
    /// It grows up to the archetype's `max_rows`, and no result depends on it. A chunk that has
    /// gained a column may have more rows than that.
    uint32_t capacity;
    uint32_t id;
    bool open;        ///< It is on its group's list of chunks that may have room.
    uint64_t arrived; ///< The clock when a row last came, which counts as a change to every cell.
    void **arguments; ///< For the loops of the archetype's processors; null until they are bound.
    Group *group;
    Chunk *next_open, *previous_open;
    size_t block_size; ///< A column that lies outside the block is an allocation of its own.
    size_t position;   ///< In the archetype's `chunks`.
    Cell cells[];
};

KEEL_ALWAYS_INLINE char *keel_cell_at(const Cell *cell, size_t row) {
    return cell->data + row * cell->stride;
}

/// Copies from `piece` to twice `piece` bytes, as two pieces that may overlap.
KEEL_ALWAYS_INLINE void keel_copy_ends(char *to, const char *from, size_t size, size_t piece) {
    uint64_t head = 0, tail = 0;
    __builtin_memcpy(&head, from, piece);
    __builtin_memcpy(&tail, from + size - piece, piece);
    __builtin_memcpy(to, &head, piece);
    __builtin_memcpy(to + size - piece, &tail, piece);
}

/// `memcpy` without the call, for the sizes that fragments have. A value may be copied onto itself.
KEEL_ALWAYS_INLINE void keel_copy_small(char *to, const char *from, size_t size) {
    if (KEEL_LIKELY(size - 8 <= 8)) {
        keel_copy_ends(to, from, size, 8);
    } else if (size - 4 < 4) {
        keel_copy_ends(to, from, size, 4);
    } else if (size < 4) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    } else {
        for (size_t done = 0; done + 16 < size; done += 16) {
            __builtin_memmove(to + done, from + done, 16);
            __asm__("" : "+r"(done)); // Or the compiler turns the loop back into a call.
        }
        __builtin_memmove(to + size - 16, from + size - 16, 16);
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

/// The same with `count` uninitialised rows, which may be more than a full chunk's.
Chunk *keel_chunk_create_with_rows(Archetype *archetype, uint32_t count);

typedef KEEL_ARRAY(void *) Blocks;

/// Moves the rows to a larger block, and adds the old ones to `outgrown` for the caller to free.
void keel_chunk_grow(Chunk *chunk, size_t rows, Blocks *outgrown);

/// Replaces the chunk with one of an archetype that has or lacks `column`, and moves no rows. A new
/// column is uninitialised.
Chunk *keel_chunk_reshape(Chunk *chunk, Archetype *to, uint32_t column);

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

/// Frees the chunk, but nothing that its values own.
void keel_chunk_free(Chunk *chunk);
