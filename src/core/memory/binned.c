// The binned allocator: thread caches over pools over regions, and large blocks beside them.

#include "core/memory/allocator.h"
#include "core/memory/large_blocks.h"
#include "core/memory/regions.h"
#include "core/memory/thread_cache.h"

/// Pools start on pages, so a block is as well aligned as its size is, up to a page.
static uint32_t aligned_class(size_t size, size_t alignment) {
    if (size > KEEL_SIZE_CLASS_MAX_BYTES || alignment > KEEL_PAGE_SIZE) {
        return KEEL_SIZE_CLASS_COUNT;
    }
    return keel_size_class_of((size + alignment - 1) & ~(alignment - 1));
}

static void *allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    uint32_t size_class = aligned_class(size, alignment);
    if (size_class == KEEL_SIZE_CLASS_COUNT) {
        return keel_large_allocate(size, alignment, false);
    }
    return keel_cache_allocate(size_class);
}

static void release(void *context, void *block) {
    (void)context;
    uint32_t kind = keel_page_kind(block);
    if (kind >= KEEL_PAGE_POOL) {
        keel_cache_release(block, kind - KEEL_PAGE_POOL);
    } else {
        keel_large_release(block);
    }
}

static size_t usable_size(void *context, const void *block) {
    (void)context;
    uint32_t kind = keel_page_kind(block);
    return kind >= KEEL_PAGE_POOL ? keel_size_class_bytes(kind - KEEL_PAGE_POOL)
                                  : keel_large_usable_size(block);
}

static void *reallocate(void *context, void *block, size_t size, size_t alignment) {
    (void)context;
    uint32_t kind = keel_page_kind(block);
    uint32_t size_class = aligned_class(size, alignment);
    void *resized = NULL;
    if (size_class < KEEL_SIZE_CLASS_COUNT) {
        resized = kind == KEEL_PAGE_POOL + size_class ? block : NULL;
    } else if (kind < KEEL_PAGE_POOL) {
        resized = keel_large_resize(block, size, alignment);
    }
    return resized ? resized : keel_allocator_move(&keel_binned, block, size, alignment);
}

const KeelAllocator keel_binned = {allocate, reallocate, release, usable_size, NULL};

const KeelAllocator *keel_allocator_binned(void) {
    return &keel_binned;
}

void keel_memory_trim(void) {
    keel_cache_flush();
    keel_regions_trim();
    keel_large_trim();
}

KeelMemoryStats keel_memory_stats(void) {
    KeelMemoryStats stats = {0};
    keel_regions_count(&stats);
    keel_large_count(&stats);
    return stats;
}
