/// Memory straight from the operating system.
#pragma once

#include <keel/core/base.h>

/// The size and alignment of a huge page.
#define KEEL_HUGE_PAGE_SIZE ((size_t)2 << 20)

/// Every mapping is aligned at least this well.
#define KEEL_VIRTUAL_ALIGNMENT ((size_t)4096)

/// Zeroed memory at a multiple of `alignment`, a power of two, or null.
void *keel_virtual_map(size_t size, size_t alignment);

/// Resizes a mapping without copying it, though it may move. On failure it is null.
void *keel_virtual_resize(void *memory, size_t old_size, size_t new_size);

/// Gives back a whole mapping.
void keel_virtual_unmap(void *memory, size_t size);

/// Lets the system drop the contents of a range, which stays mapped.
void keel_virtual_discard(void *memory, size_t size);

/// Asks that a range be backed by huge pages, or that it not be.
void keel_virtual_advise_huge(void *memory, size_t size, bool huge);

/// The machine's memory, or the limit of the process or its control group if that is lower.
size_t keel_virtual_limit(void);
