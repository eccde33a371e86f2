/// The source of pages for pools and managed objects: regions that are mapped as they are needed.
#pragma once

#include "core/memory/page_map.h"

#include <keel/core/memory.h>
#include <keel/core/platform/thread.h>

/// 12 MiB: a whole number of huge pages, and of the three-page pools of Mass's 48 KiB chunks.
#define KEEL_REGION_PAGES ((size_t)192)

/// A run of pages that is cut into blocks of one size. Its class's lock guards it.
typedef struct KeelPool {
    struct KeelPool *next, *previous; ///< Among the pools of its class that have a free block.
    char *start;
    void *freed;     ///< Blocks that came back, linked through their first word.
    uint32_t used;   ///< Blocks that are out.
    uint32_t carved; ///< Blocks from this one on have never been out, nor touched.
} KeelPool;

/// Guards the regions. It is taken after a class's lock.
extern KeelMutex keel_regions_lock;

/// The lowest free run of `count` pages, at most a region's worth, or null.
void *keel_pages_take(size_t count);

/// Returns a run, which any class may then use.
void keel_pages_give(void *pages, size_t count);

/// An empty pool for a run that was just taken.
KeelPool *keel_pages_make_pool(void *pages, size_t count);

/// The pool that holds a block.
KeelPool *keel_pool_of(const void *block);

/// Unmaps the regions that are wholly free, and discards the free pages of the others.
void keel_regions_trim(void);

/// Adds the regions' share to `stats`.
void keel_regions_count(KeelMemoryStats *stats);
