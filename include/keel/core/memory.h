/// The process-wide allocator.
///
/// Every function here may be called from any thread, and a block may be freed on another thread
/// than the one that made it. Nothing returns null: see `keel_memory_set_exhausted_handler`.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// The alignment of every block.
#define KEEL_DEFAULT_ALIGNMENT 16

/// A block of at least `size` uninitialised bytes. A size of 0 gives a valid block too.
KEEL_API void *keel_alloc(size_t size) __attribute__((malloc, returns_nonnull));

/// A block of `size` zero bytes.
KEEL_API void *keel_alloc_zeroed(size_t size) __attribute__((malloc, returns_nonnull));

/// An uninitialised block at a multiple of `alignment`, which must be a power of two.
KEEL_API void *keel_alloc_aligned(size_t size, size_t alignment)
    __attribute__((malloc, returns_nonnull));

/// A zeroed, aligned block of `count` elements. A total that overflows counts as out of memory.
KEEL_API void *keel_alloc_array(size_t count, size_t element_size, size_t alignment)
    __attribute__((malloc, returns_nonnull));

/// Resizes `block`, which may be null, and keeps its contents. The block may move.
KEEL_API void *keel_realloc(void *block, size_t size) __attribute__((returns_nonnull));

/// Like `keel_realloc`; the result lies at a multiple of `alignment`.
KEEL_API void *keel_realloc_aligned(void *block, size_t size, size_t alignment)
    __attribute__((returns_nonnull));

/// Frees a block from any of the functions above. Null is ignored.
KEEL_API void keel_free(void *block);

/// A zeroed `T`, to be freed with `keel_free`.
#define KEEL_NEW(T) KEEL_NEW_ARRAY(T, 1)

/// `count` zeroed `T`s, to be freed with `keel_free`.
#define KEEL_NEW_ARRAY(T, count) ((T *)keel_alloc_array(count, sizeof(T), KEEL_ALIGNOF(T)))

/// How many bytes of `block` may be used: at least as many as were asked for. 0 for null.
KEEL_API size_t keel_memory_usable_size(const void *block);

/// Empties this thread's cache and gives all wholly free memory back to the operating system.
KEEL_API void keel_memory_trim(void);

/// What the binned allocator holds, in bytes.
typedef struct KeelMemoryStats {
    size_t mapped; ///< All the address space that it has for blocks and pages, used or idle.
    size_t pooled; ///< Pools with a block in use or in a thread's cache, and managed pages.
    size_t large;  ///< Blocks in use that are above the largest size class.
} KeelMemoryStats;

/// The binned allocator's figures at this moment.
KEEL_API KeelMemoryStats keel_memory_stats(void);

/// The most bytes that one file may ask for. Readers check sizes against it before allocating.
///
/// By default it is the machine's memory, or the limit of the process or its container if lower.
KEEL_API size_t keel_memory_budget(void);

/// Sets the budget; 0 restores the default. Allocation itself is not limited by it.
KEEL_API void keel_memory_set_budget(size_t bytes);

/// Called when `size` bytes cannot be had. It frees something and returns true to try again,
/// returns false to let Keel panic, or does not return. It must not make a new name.
typedef bool KeelMemoryExhaustedFunction(void *context, size_t size);

/// Replaces the handler. With null, the default, running out of memory panics.
KEEL_API void keel_memory_set_exhausted_handler(KeelMemoryExhaustedFunction *handler,
                                                void *context);

/// An allocator. Its functions must be thread-safe, and return null when out of memory.
///
/// They never get a null block or a size of 0. An alignment is a power of two, 16 or more.
typedef struct KeelAllocator {
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /// Optional: without it, Keel allocates, copies and releases. On failure `block` stays valid.
    void *(*reallocate)(void *context, void *block, size_t size, size_t alignment);
    void (*release)(void *context, void *block);
    size_t (*usable_size)(void *context, const void *block);
    void *context;
} KeelAllocator;

/// Has Keel use a copy of `allocator`. After the first allocation it refuses and returns false.
KEEL_API bool keel_memory_set_allocator(const KeelAllocator *allocator);

/// The default allocator, with size classes and thread caches. A replacement may wrap it.
KEEL_API const KeelAllocator *keel_allocator_binned(void);

/// The C library's allocator. It is the default under sanitizers, so that they see every block.
KEEL_API const KeelAllocator *keel_allocator_system(void);

KEEL_END_DECLARATIONS
