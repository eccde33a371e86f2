/// What the parts of the memory layer share about the allocator that is in use.
#pragma once

#include <keel/core/memory.h>

/// The binned allocator's table.
extern __attribute__((visibility("hidden"))) const KeelAllocator keel_binned;

/// The allocator in use. From the first call on it cannot be replaced.
const KeelAllocator *keel_allocator_current(void);

/// Resizes by allocating, copying and releasing. On failure it returns null and keeps the block.
void *keel_allocator_move(const KeelAllocator *allocator, void *block, size_t size,
                          size_t alignment);

/// Call it after each failure to get `size` bytes, counting `attempt` from 0, and then try again.
/// It trims, then asks the handler, and panics when that gives up.
void keel_memory_exhausted(size_t size, size_t attempt);
