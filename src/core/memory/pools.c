#include "core/memory/pools.h"

#include "core/memory/regions.h"
#include "core/platform/thread_hooks.h"

#include <keel/core/error.h>

typedef struct SizeClass {
    _Alignas(64) KeelMutex lock;
    uint32_t pool_pages, pool_blocks; ///< Worked out for the first pool.
    KeelPool *available;              ///< The pools that have a free block.
} SizeClass;

static SizeClass classes[KEEL_SIZE_CLASS_COUNT];

static void lock_all(void) {
    for (size_t i = 0; i < KEEL_SIZE_CLASS_COUNT; i++) {
        keel_mutex_lock(&classes[i].lock);
    }
    keel_mutex_lock(&keel_regions_lock);
}

static void unlock_all(void) {
    keel_mutex_unlock(&keel_regions_lock);
    for (size_t i = 0; i < KEEL_SIZE_CLASS_COUNT; i++) {
        keel_mutex_unlock(&classes[i].lock);
    }
}

__attribute__((constructor)) static void survive_fork(void) {
    keel_on_fork(lock_all, unlock_all, unlock_all);
}

static void link_pool(SizeClass *class, KeelPool *pool) {
    pool->previous = NULL;
    pool->next = class->available;
    if (pool->next) {
        pool->next->previous = pool;
    }
    class->available = pool;
}

static void unlink_pool(SizeClass *class, KeelPool *pool) {
    if (pool->next) {
        pool->next->previous = pool->previous;
    }
    *(pool->previous ? &pool->previous->next : &class->available) = pool->next;
}

/// Picks the fewest pages of which blocks leave at most a 32nd unused.
static void choose_pool_size(SizeClass *class, size_t block_size) {
    size_t size = KEEL_PAGE_SIZE;
    while (size % block_size > size / 32) {
        size += KEEL_PAGE_SIZE;
    }
    class->pool_pages = (uint32_t)(size / KEEL_PAGE_SIZE);
    class->pool_blocks = (uint32_t)(size / block_size);
}

static bool add_pool(uint32_t size_class) {
    SizeClass *class = &classes[size_class];
    if (!class->pool_pages) {
        choose_pool_size(class, keel_size_class_bytes(size_class));
    }
    void *pages = keel_pages_take(class->pool_pages);
    if (!pages) {
        return false;
    }
    keel_page_map_mark(pages, class->pool_pages, KEEL_PAGE_POOL + size_class);
    link_pool(class, keel_pages_make_pool(pages, class->pool_pages));
    return true;
}

static void *take_block(SizeClass *class, size_t block_size) {
    KeelPool *pool = class->available;
    void *block = pool->freed;
    if (block) {
        pool->freed = *keel_block_link(block);
    } else {
        block = pool->start + pool->carved++ * block_size;
    }
    if (++pool->used == class->pool_blocks) {
        unlink_pool(class, pool);
    }
    return block;
}

static void give_block(SizeClass *class, void *block) {
    KeelPool *pool = keel_pool_of(block);
    KEEL_REQUIRE(block != pool->freed && pool->used > 0, "keel_free: block %p is freed twice",
                 block);
    *keel_block_link(block) = pool->freed;
    pool->freed = block;
    if (pool->used-- == class->pool_blocks) {
        link_pool(class, pool);
    }
    if (pool->used == 0) {
        unlink_pool(class, pool);
        keel_page_map_mark(pool->start, class->pool_pages, KEEL_PAGE_OTHER);
        keel_pages_give(pool->start, class->pool_pages);
    }
}

uint32_t keel_pools_take(uint32_t size_class, uint32_t count, void **list) {
    SizeClass *class = &classes[size_class];
    size_t block_size = keel_size_class_bytes(size_class);
    uint32_t taken = 0;
    keel_mutex_lock(&class->lock);
    if (class->available || add_pool(size_class)) {
        for (; taken < count && class->available; taken++) {
            *list = take_block(class, block_size);
            list = keel_block_link(*list);
        }
    }
    keel_mutex_unlock(&class->lock);
    *list = NULL;
    return taken;
}

void keel_pools_give(uint32_t size_class, void *list) {
    SizeClass *class = &classes[size_class];
    keel_mutex_lock(&class->lock);
    while (list) {
        void *block = list;
        list = *keel_block_link(block);
        give_block(class, block);
    }
    keel_mutex_unlock(&class->lock);
}
