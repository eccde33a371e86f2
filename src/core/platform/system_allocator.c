#include <keel/core/memory.h>

#include <malloc.h>
#include <stdlib.h>

static void *allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void release(void *context, void *block) {
    (void)context;
    free(block);
}

static size_t usable_size(void *context, const void *block) {
    (void)context;
    return malloc_usable_size((void *)block);
}

const KeelAllocator *keel_allocator_system(void) {
    // No `reallocate`: `realloc` does not keep an alignment.
    static const KeelAllocator system = {allocate, NULL, release, usable_size, NULL};
    return &system;
}
