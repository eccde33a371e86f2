/// The pools of each size class, which all threads share and visit a batch at a time.
///
/// A list of blocks is linked through their first words and ends with null.
#pragma once

#include <keel/core/base.h>

/// Makes `*list` a list of up to `count` blocks, and returns how many: 0 if out of memory.
uint32_t keel_pools_take(uint32_t size_class, uint32_t count, void **list);

/// Takes back a list of blocks. A pool that becomes wholly free gives up its pages.
void keel_pools_give(uint32_t size_class, void *list);

/// The link in a free block.
KEEL_ALWAYS_INLINE void **keel_block_link(void *block) {
    return (void **)block;
}
