#include "mass/visit.h"

/// A multiple of 16, so that each tile of a column of floats is whole cache lines.
#define TILE_ROWS 48

const KeelLoopContext keel_plain_context;

typedef struct Stream {
    const char *next;
    size_t tile_bytes;
} Stream;

static size_t list_streams(const Visit *visit, Stream *streams) {
    size_t count = 0;
    for (uint64_t columns = visit ? visit->columns : 0; columns; columns &= columns - 1) {
        const Cell *cell = &visit->chunk->cells[__builtin_ctzll(columns)];
        // Of a large fragment a loop may use little, so that is left to the processor.
        if (cell->stride <= CACHE_LINE) {
            streams[count++] = (Stream){cell->data, cell->stride * TILE_ROWS};
        }
    }
    return count;
}

KEEL_ALWAYS_INLINE void prefetch_tile(Stream *stream) {
    const char *line = stream->next, *end = line + stream->tile_bytes;
    do { // A round for each four bytes of the fragment.
        for (size_t i = 0; i < TILE_ROWS * sizeof(float); i += CACHE_LINE) {
            __builtin_prefetch(line + i, 0, 2);
        }
        line += TILE_ROWS * sizeof(float);
    } while (line < end);
    stream->next = end;
}

void keel_visit_in_tiles(const Visit *visit, const Visit *next) {
    const Match *matches = visit->matches, *last = &matches[visit->match_count - 1];
    size_t first = matches->first_argument;
    size_t argument_count = last->first_argument + last->step->arguments.count - first;
    const size_t *strides = visit->chunk->archetype->matches.strides.items + first;
    // As numbers, so that the null and constant ones can move on by nothing along with the rest.
    union {
        void *pointers[MAX_TILED_ARGUMENTS];
        uintptr_t numbers[MAX_TILED_ARGUMENTS];
    } arguments;
    uintptr_t tile_bytes[MAX_TILED_ARGUMENTS];
    for (size_t i = 0; i < argument_count; i++) {
        arguments.pointers[i] = visit->arguments[i];
        tile_bytes[i] = strides[i] * TILE_ROWS;
    }

    Stream streams[64];
    Stream *streams_end = streams + list_streams(next, streams);
    size_t tiles_ahead = next ? next->chunk->count / TILE_ROWS : 0;
    for (size_t left = visit->chunk->count;; left -= TILE_ROWS) {
        size_t rows = left < 2 * TILE_ROWS ? left : TILE_ROWS;
        if (tiles_ahead > 0) {
            tiles_ahead--;
            for (Stream *stream = streams; stream < streams_end; stream++) {
                prefetch_tile(stream);
            }
        }
        for (const Match *match = matches; match <= last; match++) {
            match->plain_loop(arguments.pointers + (match->first_argument - first), rows,
                              &keel_plain_context);
        }
        if (rows == left) {
            return;
        }
        for (size_t i = 0; i < argument_count; i++) {
            arguments.numbers[i] += tile_bytes[i];
        }
    }
}
