#include <keel/core/memory.h>

#include "core/memory/allocator.h"
#include "core/memory/large_blocks.h"
#include "core/memory/page_map.h"
#include "core/memory/thread_cache.h"

#include <keel/core/code.h>
#include <keel/core/error.h>
#include <keel/core/platform/thread.h>

#include <string.h>

/// Every sanitizer that watches the heap defines this. Asking at run time finds one that only the
/// game was built with, too.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern size_t __sanitizer_get_allocated_size(const volatile void *block) __attribute__((weak));

/// Null until the first allocation.
static const KeelAllocator *_Atomic current;

static KeelMutex settings_lock;
static KeelAllocator replacement;
static KeelMemoryExhaustedFunction *exhausted_handler;
static void *exhausted_context;

static const KeelAllocator *choose_allocator(void) {
    if (replacement.allocate) {
        bool is_binned = memcmp(&replacement, &keel_binned, sizeof replacement) == 0;
        return is_binned ? &keel_binned : &replacement;
    }
    return __sanitizer_get_allocated_size ? keel_allocator_system() : &keel_binned;
}

const KeelAllocator *keel_allocator_current(void) {
    if (KEEL_UNLIKELY(!current)) {
        keel_mutex_lock(&settings_lock);
        current = choose_allocator();
        keel_mutex_unlock(&settings_lock);
    }
    return current;
}

/// The allocator for a call that the direct cache could not serve. Later ones may then use it.
static const KeelAllocator *allocator_for_slow_call(void) {
    const KeelAllocator *allocator = keel_allocator_current();
    if (allocator == &keel_binned) {
        keel_cache_use_directly();
    }
    return allocator;
}

bool keel_memory_set_allocator(const KeelAllocator *allocator) {
    KEEL_REQUIRE(allocator && allocator->allocate && allocator->release && allocator->usable_size,
                 "keel_memory_set_allocator: a KeelAllocator needs allocate, release and "
                 "usable_size");
    keel_mutex_lock(&settings_lock);
    bool in_time = !current;
    if (in_time) {
        replacement = *allocator;
    }
    keel_mutex_unlock(&settings_lock);
    return in_time;
}

void keel_memory_set_exhausted_handler(KeelMemoryExhaustedFunction *handler, void *context) {
    keel_mutex_lock(&settings_lock);
    keel_code_retain(handler);
    keel_code_release(exhausted_handler);
    exhausted_handler = handler;
    exhausted_context = context;
    keel_mutex_unlock(&settings_lock);
}

void keel_memory_exhausted(size_t size, size_t attempt) {
    if (attempt > 0) {
        keel_mutex_lock(&settings_lock);
        KeelMemoryExhaustedFunction *handler = exhausted_handler;
        void *context = exhausted_context;
        keel_mutex_unlock(&settings_lock);
        KEEL_REQUIRE(handler && handler(context, size), "out of memory: cannot allocate %zu bytes",
                     size);
    }
    keel_memory_trim();
}

void *keel_allocator_move(const KeelAllocator *allocator, void *block, size_t size,
                          size_t alignment) {
    void *moved = allocator->allocate(allocator->context, size, alignment);
    if (moved) {
        size_t old_size = allocator->usable_size(allocator->context, block);
        memcpy(moved, block, old_size < size ? old_size : size);
        allocator->release(allocator->context, block);
    }
    return moved;
}

static void *try_obtain(void *block, size_t size, size_t alignment) {
    const KeelAllocator *allocator = allocator_for_slow_call();
    if (size > PTRDIFF_MAX) {
        return NULL;
    }
    if (!block) {
        return allocator->allocate(allocator->context, size, alignment);
    }
    return allocator->reallocate ? allocator->reallocate(allocator->context, block, size, alignment)
                                 : keel_allocator_move(allocator, block, size, alignment);
}

/// The general way to a new block, or to a resized one if `block` is not null.
KEEL_NO_INLINE static void *obtain(void *block, size_t size, size_t alignment) {
    for (size_t attempt = 0;; attempt++) {
        void *obtained = try_obtain(block, size ? size : 1, alignment);
        if (obtained) {
            return obtained;
        }
        keel_memory_exhausted(size, attempt);
    }
}

static size_t checked_alignment(size_t alignment, const char *call) {
    KEEL_REQUIRE(alignment && !(alignment & (alignment - 1)),
                 "%s: the alignment %zu is not a power of two", call, alignment);
    return alignment > KEEL_DEFAULT_ALIGNMENT ? alignment : KEEL_DEFAULT_ALIGNMENT;
}

/// The class of each small size. Computing one takes a branch that mixed sizes defeat.
#define TABLE_MAX_SIZE 1024
#define TIMES_4(value) value, value, value, value
#define TIMES_16(value) TIMES_4(value), TIMES_4(value), TIMES_4(value), TIMES_4(value)
#define TIMES_32(value) TIMES_16(value), TIMES_16(value)
#define TIMES_64(value) TIMES_32(value), TIMES_32(value)
#define TIMES_128(value) TIMES_64(value), TIMES_64(value)
// clang-format off
static const uint8_t small_classes[TABLE_MAX_SIZE + 1] = {
    0,
    TIMES_16(0), TIMES_16(1), TIMES_16(2), TIMES_16(3),
    TIMES_16(4), TIMES_16(5), TIMES_16(6), TIMES_16(7),
    TIMES_32(8), TIMES_32(9), TIMES_32(10), TIMES_32(11),
    TIMES_64(12), TIMES_64(13), TIMES_64(14), TIMES_64(15),
    TIMES_128(16), TIMES_128(17), TIMES_128(18), TIMES_128(19),
};
// clang-format on

void *keel_alloc(size_t size) {
    if (KEEL_LIKELY(size <= TABLE_MAX_SIZE)) {
        void *block = keel_cache_pop(keel_direct_cache, small_classes[size]);
        if (KEEL_LIKELY(block)) {
            return block;
        }
    }
    return obtain(NULL, size, KEEL_DEFAULT_ALIGNMENT);
}

KEEL_NO_INLINE static void release(void *block) {
    if (block) {
        KEEL_REQUIRE(current, "keel_free: %p did not come from keel_alloc", block);
        const KeelAllocator *allocator = allocator_for_slow_call();
        allocator->release(allocator->context, block);
    }
}

void keel_free(void *block) {
    size_t kind = keel_page_kind(block);
    if (KEEL_UNLIKELY(kind < KEEL_PAGE_POOL ||
                      !keel_cache_push(keel_direct_cache, block, kind - KEEL_PAGE_POOL))) {
        release(block);
    }
}

void *keel_alloc_aligned(size_t size, size_t alignment) {
    alignment = checked_alignment(alignment, "keel_alloc_aligned");
    return alignment == KEEL_DEFAULT_ALIGNMENT ? keel_alloc(size) : obtain(NULL, size, alignment);
}

void *keel_alloc_zeroed(size_t size) {
    return keel_alloc_array(size, 1, KEEL_DEFAULT_ALIGNMENT);
}

void *keel_alloc_array(size_t count, size_t element_size, size_t alignment) {
    alignment = checked_alignment(alignment, "keel_alloc_array");
    size_t size = 0;
    if (__builtin_mul_overflow(count, element_size, &size)) {
        size = SIZE_MAX;
    }
    if (size > KEEL_SIZE_CLASS_MAX_BYTES && keel_allocator_current() == &keel_binned) {
        void *block = keel_large_allocate(size, alignment, true);
        if (block) {
            return block;
        }
    }
    return memset(keel_alloc_aligned(size, alignment), 0, size);
}

void *keel_realloc(void *block, size_t size) {
    return block ? obtain(block, size, KEEL_DEFAULT_ALIGNMENT) : keel_alloc(size);
}

void *keel_realloc_aligned(void *block, size_t size, size_t alignment) {
    return obtain(block, size, checked_alignment(alignment, "keel_realloc_aligned"));
}

size_t keel_memory_usable_size(const void *block) {
    if (!block) {
        return 0;
    }
    const KeelAllocator *allocator = keel_allocator_current();
    return allocator->usable_size(allocator->context, block);
}
