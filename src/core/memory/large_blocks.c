#include "core/memory/large_blocks.h"

#include "core/platform/thread_hooks.h"
#include "core/platform/virtual_memory.h"

#include <keel/core/error.h>
#include <keel/core/platform/thread.h>

#include <stdatomic.h>
#include <string.h>

/// Page faults cost far more than the work on most buffers, so a few freed mappings are kept.
#define SPARE_COUNT 8
#define SPARE_MAX_SIZE ((size_t)8 << 20)

/// The least room in front of a block: its header, padded to a cache line.
#define HEADER_ROOM ((size_t)64)

typedef struct Mapping {
    char *start;
    size_t size;
} Mapping;

/// It lies just before the block.
typedef struct Header {
    Mapping mapping;
    const void *block; ///< Tells a live block from a stray pointer.
} Header;

static KeelMutex spares_lock;
static Mapping spares[SPARE_COUNT];
static size_t next_spare;
static atomic_size_t bytes_in_use;

static void lock_spares(void) {
    keel_mutex_lock(&spares_lock);
}

static void unlock_spares(void) {
    keel_mutex_unlock(&spares_lock);
}

__attribute__((constructor)) static void survive_fork(void) {
    keel_on_fork(lock_spares, unlock_spares, unlock_spares);
}

static void unmap(Mapping mapping) {
    if (mapping.start) {
        keel_virtual_unmap(mapping.start, mapping.size);
    }
}

/// A kept mapping that is at most a quarter too large, or an empty one.
static Mapping take_spare(size_t size) {
    Mapping found = {0};
    lock_spares();
    for (size_t i = 0; i < SPARE_COUNT && !found.start; i++) {
        if (spares[i].size >= size && spares[i].size - size <= size / 4) {
            found = spares[i];
            spares[i] = (Mapping){0};
        }
    }
    unlock_spares();
    return found;
}

/// Keeps a mapping, and returns the one that had to make way, if any.
static Mapping keep_spare(Mapping mapping) {
    lock_spares();
    for (size_t tried = 0; tried < SPARE_COUNT && spares[next_spare].start; tried++) {
        next_spare = (next_spare + 1) % SPARE_COUNT;
    }
    Mapping evicted = spares[next_spare];
    spares[next_spare] = mapping;
    next_spare = (next_spare + 1) % SPARE_COUNT;
    unlock_spares();
    return evicted;
}

static Mapping advised(Mapping mapping) {
    if (mapping.start && mapping.size >= KEEL_HUGE_PAGE_SIZE) {
        keel_virtual_advise_huge(mapping.start, mapping.size, true);
    }
    return mapping;
}

static size_t mapping_alignment(size_t size, size_t alignment) {
    bool is_huge = size >= KEEL_HUGE_PAGE_SIZE && alignment < KEEL_HUGE_PAGE_SIZE;
    return is_huge ? KEEL_HUGE_PAGE_SIZE : alignment;
}

/// The size of a mapping with a block at `offset`, or 0 if no mapping can be that large.
static size_t mapping_size(size_t offset, size_t size) {
    if (offset > SIZE_MAX / 4 || size > SIZE_MAX / 4) {
        return 0;
    }
    return (offset + size + KEEL_VIRTUAL_ALIGNMENT - 1) & ~(KEEL_VIRTUAL_ALIGNMENT - 1);
}

static void *place_block(Mapping mapping, size_t offset) {
    if (!mapping.start) {
        return NULL;
    }
    char *block = mapping.start + offset;
    memcpy(block - sizeof(Header), &(Header){mapping, block}, sizeof(Header));
    bytes_in_use += mapping.size;
    return block;
}

static Mapping mapping_of(const void *block) {
    Header header;
    memcpy(&header, (const char *)block - sizeof header, sizeof header);
    KEEL_REQUIRE(header.block == block, "%p was already freed, or did not come from keel_alloc",
                 block);
    return header.mapping;
}

void *keel_large_allocate(size_t size, size_t alignment, bool zeroed) {
    size_t offset = alignment > HEADER_ROOM ? alignment : HEADER_ROOM;
    size_t total = mapping_size(offset, size);
    if (!total) {
        return NULL;
    }
    Mapping spare = alignment <= KEEL_VIRTUAL_ALIGNMENT ? take_spare(total) : (Mapping){0};
    if (spare.start) {
        void *block = place_block(spare, offset);
        return zeroed ? memset(block, 0, size) : block;
    }
    char *start = keel_virtual_map(total, mapping_alignment(total, alignment));
    return place_block(advised((Mapping){start, total}), offset);
}

/// Remapping breaks huge pages up. Copying keeps them, and pays for a block that grows in leaps
/// and is not so large that holding it twice would hurt.
static bool is_better_copied(size_t old_size, size_t new_size) {
    return new_size >= KEEL_HUGE_PAGE_SIZE && new_size <= 32 * KEEL_HUGE_PAGE_SIZE &&
           new_size >= old_size + old_size / 4;
}

void *keel_large_resize(void *block, size_t size, size_t alignment) {
    Mapping old = mapping_of(block);
    size_t offset = (size_t)((char *)block - old.start);
    size_t total = mapping_size(offset, size);
    if (!total || alignment > KEEL_VIRTUAL_ALIGNMENT || offset % alignment != 0) {
        return NULL;
    }
    if (total <= old.size && old.size - total <= old.size / 4) {
        return block;
    }
    if (is_better_copied(old.size, total)) {
        return NULL;
    }
    char *start = keel_virtual_resize(old.start, old.size, total);
    if (start) {
        bytes_in_use -= old.size;
    }
    return place_block(advised((Mapping){start, total}), offset);
}

void keel_large_release(void *block) {
    Mapping mapping = mapping_of(block);
    memset((char *)block - sizeof(Header), 0, sizeof(Header));
    bytes_in_use -= mapping.size;
    unmap(mapping.size <= SPARE_MAX_SIZE ? keep_spare(mapping) : mapping);
}

size_t keel_large_usable_size(const void *block) {
    Mapping mapping = mapping_of(block);
    return (size_t)(mapping.start + mapping.size - (const char *)block);
}

void keel_large_trim(void) {
    lock_spares();
    for (size_t i = 0; i < SPARE_COUNT; i++) {
        unmap(spares[i]);
        spares[i] = (Mapping){0};
    }
    unlock_spares();
}

void keel_large_count(KeelMemoryStats *stats) {
    size_t in_use = bytes_in_use;
    stats->large += in_use;
    stats->mapped += in_use;
    lock_spares();
    for (size_t i = 0; i < SPARE_COUNT; i++) {
        stats->mapped += spares[i].size;
    }
    unlock_spares();
}
