/// Blocks that no size class holds. Each is a mapping of its own.
#pragma once

#include <keel/core/memory.h>

/// A block, or null. Zeroing is free when the mapping is new.
void *keel_large_allocate(size_t size, size_t alignment, bool zeroed);

/// Resizes a block without copying it, or returns null and leaves it alone.
void *keel_large_resize(void *block, size_t size, size_t alignment);

void keel_large_release(void *block);

size_t keel_large_usable_size(const void *block);

/// Unmaps the freed blocks that are kept for reuse.
void keel_large_trim(void);

/// Adds the large blocks' share to `stats`.
void keel_large_count(KeelMemoryStats *stats);
