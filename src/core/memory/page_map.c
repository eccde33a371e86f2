#include "core/memory/page_map.h"

KeelPageLeaf *_Atomic keel_page_map[KEEL_LEAF_COUNT];
KeelPageLeaf keel_first_leaf;
_Atomic uint64_t keel_first_leaf_index = KEEL_LEAF_COUNT;

static bool ensure_leaf(size_t index) {
    if (atomic_load(&keel_page_map[index])) {
        return true;
    }
    uint64_t first = KEEL_LEAF_COUNT;
    if (atomic_compare_exchange_strong(&keel_first_leaf_index, &first, index) || first == index) {
        atomic_store(&keel_page_map[index], &keel_first_leaf);
        return true;
    }
    KeelPageLeaf *leaf = keel_virtual_map(sizeof *leaf, KEEL_VIRTUAL_ALIGNMENT);
    KeelPageLeaf *none = NULL;
    if (leaf && !atomic_compare_exchange_strong(&keel_page_map[index], &none, leaf)) {
        keel_virtual_unmap(leaf, sizeof *leaf);
    }
    return leaf != NULL;
}

bool keel_page_map_cover(const void *start, size_t size) {
    size_t last = ((uintptr_t)start + size - 1) / KEEL_LEAF_SPAN;
    for (size_t index = (uintptr_t)start / KEEL_LEAF_SPAN; index <= last; index++) {
        if (!ensure_leaf(index % KEEL_LEAF_COUNT)) {
            return false;
        }
    }
    return true;
}

void keel_page_map_mark(const void *pages, size_t count, uint32_t kind) {
    for (size_t i = 0; i < count; i++) {
        const char *page = (const char *)pages + i * KEEL_PAGE_SIZE;
        atomic_store_explicit(&keel_page_leaf(page)->kinds[keel_page_index(page)], (uint8_t)kind,
                              memory_order_relaxed);
    }
}
