#include "object/page.h"

#include "reflect/state.h"

enum {
    LARGE = KEEL_BIN_SIZES - 1
};

static size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

KeelBin *keel_bins_select(KeelBins *bins, const KeelType *type) {
    uint32_t size_class =
        keel_size_class_of(round_up(sizeof(KeelObjectHeader) + type->size, type->alignment));
    KeelBin *sizes = type->flags & KEEL_TYPE_OWNS_MEMORY ? bins->owning : bins->plain;
    if (size_class >= LARGE) {
        return &sizes[LARGE];
    }
    sizes[size_class].cell_size = keel_size_class_bytes(size_class);
    return &sizes[size_class];
}

static size_t first_offset(size_t alignment) {
    return round_up(sizeof(KeelPage) + sizeof(KeelObjectHeader), alignment < 16 ? 16 : alignment);
}

static KeelPage *add_pages(KeelBin *bin, KeelHeap *heap, size_t offset, size_t cell_size) {
    size_t page_count = (offset + cell_size - 1) / KEEL_MANAGED_PAGE_SIZE + 1;
    KeelPage *page = keel_managed_pages_acquire(page_count);
    *page = (KeelPage){
        .heap = heap,
        .next = bin->pages,
        .first = (char *)page + offset,
        .cell_size = cell_size,
        .cell_count = 1,
        .page_count = page_count,
    };
    return bin->pages = page;
}

void *keel_bin_refill(KeelBin *bin, KeelHeap *heap, const KeelType *type) {
    size_t cell_size = bin->cell_size;
    if (cell_size == 0) {
        return add_pages(bin, heap, first_offset(type->alignment), type->size)->first;
    }
    // No class in this bin is aligned to more than the lowest bit of the cell's size.
    size_t offset = first_offset(cell_size & (~cell_size + 1));
    KeelPage *page = add_pages(bin, heap, offset, cell_size);
    page->cell_count = (KEEL_MANAGED_PAGE_SIZE - offset) / cell_size;
    bin->cursor = page->first + cell_size;
    bin->end = page->first + page->cell_count * cell_size;
    return page->first;
}

static void destroy_objects(const KeelBin *bin) {
    for (const KeelPage *page = bin->pages; page; page = page->next) {
        char *end = page->first + page->cell_count * page->cell_size;
        end = end == bin->end ? bin->cursor : end;
        for (char *object = page->first; object < end; object += page->cell_size) {
            keel_value_destroy(keel_class_of(object), object);
        }
    }
}

static void release_pages(KeelBin *bin) {
    while (bin->pages) {
        KeelPage *page = bin->pages;
        bin->pages = page->next;
        keel_managed_pages_release(page, page->page_count);
    }
}

void keel_bins_free(KeelBins *bins) {
    for (size_t i = 0; i < KEEL_BIN_SIZES; i++) {
        destroy_objects(&bins->owning[i]);
        release_pages(&bins->owning[i]);
        release_pages(&bins->plain[i]);
    }
}
