/// Calls the plain loops of one visit, as fast as memory can feed them.
#pragma once

#include "mass/schedule.h"

/// From this many rows on, a pass's data is not expected to be in the core's own caches.
#define STREAMING_ROWS 32768

/// From this many rows on, a chunk is worth a prefetch even from the nearer caches.
#define LONG_COLUMN_ROWS 256

/// From this many rows on, a pass outgrows the first cache.
#define TO_AND_FRO_ROWS 8192

/// A visit is tiled only if its loops have no more arguments than this, all told.
#define MAX_TILED_ARGUMENTS 128

#define CACHE_LINE 64

/// What the loops get that use no commands, random numbers or cause.
extern const KeelLoopContext keel_plain_context;

/// Starts fetching the first lines of the columns that a visit, if any, uses. The processor's own
/// prefetcher takes over from there, but cannot guess where a column begins.
KEEL_ALWAYS_INLINE void keel_visit_prefetch(const Visit *visit) {
    for (uint64_t columns = visit ? visit->columns : 0; columns; columns &= columns - 1) {
        const char *first = visit->chunk->cells[__builtin_ctzll(columns)].data;
        __builtin_prefetch(first, 0, 2);
        __builtin_prefetch(first + CACHE_LINE, 0, 2);
    }
}

/// Runs all the loops on a few rows at a time, while the same rows of `next` (which may be null)
/// are fetched. Whole columns in turn would leave memory idle while the loops compute.
void keel_visit_in_tiles(const Visit *visit, const Visit *next);
