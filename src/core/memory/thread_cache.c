#include "core/memory/thread_cache.h"

#include <keel/core/error.h>

/// A list holds at most this many blocks, and this many bytes. Larger blocks are never cached.
#define LIST_BLOCKS ((size_t)256)
#define LIST_BYTES ((size_t)32 * 1024)

/// The stand-ins, for before a thread's first request and for after its exit hook.
static KeelThreadCache not_yet_made, already_gone;

static _Thread_local KeelThreadCache *own_cache __attribute__((tls_model("initial-exec"))) =
    &not_yet_made;
_Thread_local KeelThreadCache *keel_direct_cache __attribute__((tls_model("initial-exec"))) =
    &not_yet_made;

void keel_cache_use_directly(void) {
    keel_direct_cache = own_cache;
}

static uint32_t list_capacity(uint32_t size_class) {
    size_t blocks = LIST_BYTES / keel_size_class_bytes(size_class);
    return (uint32_t)(blocks < LIST_BLOCKS ? blocks : LIST_BLOCKS);
}

static void *take_uncached(uint32_t size_class) {
    void *block = NULL;
    keel_pools_take(size_class, 1, &block);
    return block;
}

static void give_uncached(void *block, uint32_t size_class) {
    *keel_block_link(block) = NULL;
    keel_pools_give(size_class, block);
}

static bool has_cache(void) {
    return own_cache != &not_yet_made && own_cache != &already_gone;
}

void keel_cache_flush(void) {
    KeelThreadCache *cache = own_cache;
    for (uint32_t size_class = 0; size_class < KEEL_SIZE_CLASS_COUNT; size_class++) {
        if (cache->lists[size_class]) {
            keel_pools_give(size_class, cache->lists[size_class]);
            cache->lists[size_class] = NULL;
            cache->room[size_class] = list_capacity(size_class);
        }
    }
}

static void destroy_cache(KeelThreadExit *hook) {
    keel_cache_flush();
    keel_direct_cache = own_cache = &already_gone;
    give_uncached(hook, keel_size_class_of(sizeof(KeelThreadCache)));
}

static void create_cache(void) {
    KeelThreadCache *cache = take_uncached(keel_size_class_of(sizeof *cache));
    if (!cache) {
        return;
    }
    *cache = (KeelThreadCache){.on_exit = {destroy_cache}};
    for (uint32_t size_class = 0; size_class < KEEL_SIZE_CLASS_COUNT; size_class++) {
        cache->room[size_class] = list_capacity(size_class);
    }
    own_cache = cache;
    if (!keel_on_thread_exit(&cache->on_exit)) {
        destroy_cache(&cache->on_exit);
    }
}

/// Whether this thread caches the class. It makes the cache on first use.
static bool caches(uint32_t size_class) {
    if (own_cache == &not_yet_made) {
        create_cache();
    }
    return has_cache() && keel_size_class_bytes(size_class) <= LIST_BYTES;
}

void *keel_cache_allocate(uint32_t size_class) {
    if (!caches(size_class)) {
        return take_uncached(size_class);
    }
    KeelThreadCache *cache = own_cache;
    if (!cache->lists[size_class]) {
        uint32_t batch = (cache->room[size_class] + 1) / 2;
        cache->room[size_class] -= keel_pools_take(size_class, batch, &cache->lists[size_class]);
    }
    return keel_cache_pop(cache, size_class);
}

/// Gives back the older half of a full list; the newer one is likelier to be in the CPU's cache.
static void halve_list(KeelThreadCache *cache, uint32_t size_class) {
    uint32_t capacity = list_capacity(size_class);
    void **link = &cache->lists[size_class];
    for (uint32_t kept = 0; kept < capacity / 2; kept++) {
        link = keel_block_link(*link);
    }
    keel_pools_give(size_class, *link);
    *link = NULL;
    cache->room[size_class] = capacity - capacity / 2;
}

void keel_cache_release(void *block, uint32_t size_class) {
    if (!caches(size_class)) {
        give_uncached(block, size_class);
        return;
    }
    KeelThreadCache *cache = own_cache;
    KEEL_REQUIRE(block != cache->lists[size_class], "keel_free: block %p is freed twice", block);
    if (cache->room[size_class] == 0) {
        halve_list(cache, size_class);
    }
    keel_cache_push(cache, block, size_class);
}
