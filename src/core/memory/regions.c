#include "core/memory/regions.h"

#define REGION_SIZE (KEEL_REGION_PAGES * KEEL_PAGE_SIZE)

/// The start of the first region keeps small pages, so that small programs stay small.
#define SMALL_PROGRAM_SIZE (2 * KEEL_HUGE_PAGE_SIZE)

/// This many empty regions (96 MiB) are kept for reuse; any more are unmapped at once.
#define EMPTY_REGIONS_KEPT 8

struct KeelRegion {
    KeelRegion *next;
    char *start;
    size_t free_pages;
    size_t first_free;  ///< No page before this one is free.
    size_t longest_run; ///< No free run is longer, so hopeless regions are not searched.
    bool taken[KEEL_REGION_PAGES];
    uint8_t pool_page[KEEL_REGION_PAGES]; ///< For a page of a pool, that pool's first page.
    KeelPool pools[KEEL_REGION_PAGES];    ///< By first page.
};

KeelMutex keel_regions_lock;

/// Oldest first. Filling them in that order lets the young ones empty.
static KeelRegion *regions;
static size_t total_pages, idle_pages;

static size_t page_index(const KeelRegion *region, const void *address) {
    return (size_t)((const char *)address - region->start) / KEEL_PAGE_SIZE;
}

static KeelRegion *map_region(void) {
    KeelRegion *region = keel_virtual_map(sizeof *region, KEEL_VIRTUAL_ALIGNMENT);
    if (!region) {
        return NULL;
    }
    char *start = keel_virtual_map(REGION_SIZE, KEEL_HUGE_PAGE_SIZE);
    if (!start || !keel_page_map_cover(start, REGION_SIZE)) {
        if (start) {
            keel_virtual_unmap(start, REGION_SIZE);
        }
        keel_virtual_unmap(region, sizeof *region);
        return NULL;
    }
    keel_virtual_advise_huge(start, REGION_SIZE, true);
    if (!regions) {
        keel_virtual_advise_huge(start, SMALL_PROGRAM_SIZE, false);
    }
    for (size_t offset = 0; offset < REGION_SIZE; offset += KEEL_HUGE_PAGE_SIZE) {
        *keel_page_region(start + offset) = region;
    }
    region->start = start;
    region->free_pages = region->longest_run = KEEL_REGION_PAGES;
    total_pages += KEEL_REGION_PAGES;
    idle_pages += KEEL_REGION_PAGES;
    return region;
}

/// Unmaps all empty regions but the first `kept`.
static void unmap_empty_regions(size_t kept) {
    size_t empty = 0;
    for (KeelRegion **link = &regions; *link;) {
        KeelRegion *region = *link;
        if (region->free_pages < KEEL_REGION_PAGES || ++empty <= kept) {
            link = &region->next;
            continue;
        }
        *link = region->next;
        total_pages -= KEEL_REGION_PAGES;
        idle_pages -= KEEL_REGION_PAGES;
        keel_virtual_unmap(region->start, REGION_SIZE);
        keel_virtual_unmap(region, sizeof *region);
    }
}

static void *take_run(KeelRegion *region, size_t first, size_t count) {
    for (size_t page = first; page < first + count; page++) {
        region->taken[page] = true;
    }
    if (first == region->first_free) {
        region->first_free += count;
    }
    region->free_pages -= count;
    idle_pages -= count;
    return region->start + first * KEEL_PAGE_SIZE;
}

static void *take_from(KeelRegion *region, size_t count) {
    if (region->longest_run < count) {
        return NULL;
    }
    size_t run = 0;
    for (size_t page = region->first_free; page < KEEL_REGION_PAGES; page++) {
        run = region->taken[page] ? 0 : run + 1;
        if (run == count) {
            return take_run(region, page + 1 - count, count);
        }
    }
    region->longest_run = count - 1;
    return NULL;
}

void *keel_pages_take(size_t count) {
    void *pages = NULL;
    keel_mutex_lock(&keel_regions_lock);
    for (KeelRegion **link = &regions; !pages; link = &(*link)->next) {
        if (!*link) {
            *link = map_region();
        }
        if (!*link) {
            break;
        }
        pages = take_from(*link, count);
    }
    keel_mutex_unlock(&keel_regions_lock);
    return pages;
}

void keel_pages_give(void *pages, size_t count) {
    KeelRegion *region = *keel_page_region(pages);
    size_t first = page_index(region, pages);
    keel_mutex_lock(&keel_regions_lock);
    for (size_t page = first; page < first + count; page++) {
        region->taken[page] = false;
    }
    if (first < region->first_free) {
        region->first_free = first;
    }
    region->free_pages += count;
    region->longest_run = region->free_pages;
    idle_pages += count;
    if (region->free_pages == KEEL_REGION_PAGES) {
        unmap_empty_regions(EMPTY_REGIONS_KEPT);
    }
    keel_mutex_unlock(&keel_regions_lock);
}

KeelPool *keel_pages_make_pool(void *pages, size_t count) {
    KeelRegion *region = *keel_page_region(pages);
    size_t first = page_index(region, pages);
    for (size_t page = first; page < first + count; page++) {
        region->pool_page[page] = (uint8_t)first;
    }
    region->pools[first] = (KeelPool){.start = pages};
    return &region->pools[first];
}

KeelPool *keel_pool_of(const void *block) {
    KeelRegion *region = *keel_page_region(block);
    return &region->pools[region->pool_page[page_index(region, block)]];
}

static void discard_free_pages(const KeelRegion *region) {
    size_t first = 0;
    for (size_t page = 0; page <= KEEL_REGION_PAGES; page++) {
        if (page == KEEL_REGION_PAGES || region->taken[page]) {
            if (page > first) {
                keel_virtual_discard(region->start + first * KEEL_PAGE_SIZE,
                                     (page - first) * KEEL_PAGE_SIZE);
            }
            first = page + 1;
        }
    }
}

void keel_regions_trim(void) {
    keel_mutex_lock(&keel_regions_lock);
    unmap_empty_regions(0);
    for (const KeelRegion *region = regions; region; region = region->next) {
        discard_free_pages(region);
    }
    keel_mutex_unlock(&keel_regions_lock);
}

void keel_regions_count(KeelMemoryStats *stats) {
    keel_mutex_lock(&keel_regions_lock);
    stats->mapped += total_pages * KEEL_PAGE_SIZE;
    stats->pooled += (total_pages - idle_pages) * KEEL_PAGE_SIZE;
    keel_mutex_unlock(&keel_regions_lock);
}
