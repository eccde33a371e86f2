/// Where objects lie: pages of equal cells, each page with its heap at the front.
///
/// An object starts at a multiple of 16 bytes from its page, and the word before it is its outer.
/// All else that is known about objects is kept by page, so that it is found from the address.
#pragma once

#include <keel/core/managed_pages.h>
#include <keel/reflect/type.h>

typedef struct KeelHeap KeelHeap;

/// What stands before each object.
typedef struct KeelObjectHeader {
    void *outer;
} KeelObjectHeader;

/// A page of small objects, or the pages of one large object.
typedef struct KeelPage {
    KeelHeap *heap;
    struct KeelPage *next;
    char *first; ///< The first object.
    size_t cell_size, cell_count;
    size_t page_count;
} KeelPage;

/// The pages of one cell size. Only the first may have room.
typedef struct KeelBin {
    char *cursor, *end; ///< The run of free cells that is being handed out.
    size_t cell_size;   ///< 0 in a bin of large objects.
    KeelPage *pages;
} KeelBin;

/// The bins of one heap. Objects that own memory have their own, so that pages of the others can
/// be freed without reading them. The last size is for large objects.
enum {
    KEEL_BIN_SIZES = 33
};
typedef struct KeelBins {
    KeelBin plain[KEEL_BIN_SIZES], owning[KEEL_BIN_SIZES];
} KeelBins;

KEEL_ALWAYS_INLINE KeelPage *keel_page_of(const void *object) {
    return (KeelPage *)((const char *)object - (uintptr_t)object % KEEL_MANAGED_PAGE_SIZE);
}

KEEL_ALWAYS_INLINE KeelObjectHeader *keel_object_header(const void *object) {
    return (KeelObjectHeader *)object - 1;
}

/// The bin for objects of a class.
KeelBin *keel_bins_select(KeelBins *bins, const KeelType *type);

/// Destroys the objects and gives back the pages.
void keel_bins_free(KeelBins *bins);

/// `keel_bin_allocate` when the bin's run is used up.
void *keel_bin_refill(KeelBin *bin, KeelHeap *heap, const KeelType *type);

/// Uninitialised room for an object and its header.
KEEL_ALWAYS_INLINE void *keel_bin_allocate(KeelBin *bin, KeelHeap *heap, const KeelType *type) {
    char *object = bin->cursor;
    if (KEEL_UNLIKELY(object == bin->end)) {
        return keel_bin_refill(bin, heap, type);
    }
    bin->cursor = object + bin->cell_size;
    return object;
}
