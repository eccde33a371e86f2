#include "mass/visit.h"

#include <string.h>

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
    const char *end = stream->next + stream->tile_bytes;
    for (const char *line = stream->next; line < end; line += CACHE_LINE) {
        __builtin_prefetch(line, 0, 2);
    }
    stream->next = end;
}

void keel_visit_in_tiles(const Visit *visit, const Visit *next) {
    const Match *matches = visit->matches, *last = &matches[visit->match_count - 1];
    size_t first = matches->first_argument;
    size_t argument_count = last->first_argument + last->step->arguments.count - first;
    const size_t *strides = visit->chunk->archetype->matches.strides.items + first;
    void *arguments[MAX_TILED_ARGUMENTS];
    memcpy(arguments, visit->chunk->arguments + first, argument_count * sizeof(void *));

    Stream streams[64];
    size_t stream_count = list_streams(next, streams);
    size_t tiles_ahead = next ? next->chunk->count / TILE_ROWS : 0;
    for (size_t left = visit->chunk->count;; left -= TILE_ROWS) {
        size_t rows = left < 2 * TILE_ROWS ? left : TILE_ROWS;
        size_t stream = tiles_ahead > 0 ? 0 : stream_count;
        tiles_ahead -= tiles_ahead > 0;
        for (const Match *match = matches; match <= last; match++) {
            if (stream < stream_count) {
                prefetch_tile(&streams[stream++]);
            }
            match->plain_loop(arguments + (match->first_argument - first), rows,
                              &keel_plain_context);
        }
        for (; stream < stream_count; stream++) {
            prefetch_tile(&streams[stream]);
        }
        if (rows == left) {
            return;
        }
        for (size_t i = 0; i < argument_count; i++) {
            arguments[i] =
                strides[i] ? (char *)arguments[i] + strides[i] * TILE_ROWS : arguments[i];
        }
    }
}
