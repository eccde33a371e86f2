/// Each thread's own free lists, which serve most requests with no lock and no atomic operation.
///
/// Blocks belong to no thread: one that is freed goes to the cache of the thread that frees it.
#pragma once

#include "core/memory/pools.h"
#include "core/platform/thread_hooks.h"

#include <keel/core/managed_pages.h>

typedef struct KeelThreadCache {
    KeelThreadExit on_exit;
    void *lists[KEEL_SIZE_CLASS_COUNT];
    uint32_t room[KEEL_SIZE_CLASS_COUNT]; ///< How many more blocks each list may take.
} KeelThreadCache;

/// Never null: a thread without a cache has a stand-in, which holds nothing and has no room.
extern _Thread_local KeelThreadCache *keel_thread_cache
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

/// A block of the class when the cache has none, or null if out of memory.
void *keel_cache_refill(uint32_t size_class);

/// Frees a block when the cache has no room for it. Panics if it is the one that was freed last.
void keel_cache_overflow(void *block, uint32_t size_class);

/// Returns all of the calling thread's blocks to their pools.
void keel_cache_flush(void);

/// A cached block of the class, or null.
KEEL_ALWAYS_INLINE void *keel_cache_pop(size_t size_class) {
    KeelThreadCache *cache = keel_thread_cache;
    void *block = cache->lists[size_class];
    if (KEEL_LIKELY(block)) {
        cache->lists[size_class] = *keel_block_link(block);
        cache->room[size_class]++;
    }
    return block;
}

/// Frees a block of the class.
KEEL_ALWAYS_INLINE void keel_cache_push(void *block, size_t size_class) {
    KeelThreadCache *cache = keel_thread_cache;
    void *head = cache->lists[size_class];
    if (KEEL_UNLIKELY(cache->room[size_class] == 0 || head == block)) {
        keel_cache_overflow(block, (uint32_t)size_class);
        return;
    }
    *keel_block_link(block) = head;
    cache->lists[size_class] = block;
    cache->room[size_class]--;
}
