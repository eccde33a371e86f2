#include <keel/core/memory.h>

#include "core/platform/virtual_memory.h"

#include <stdatomic.h>

/// 0 until it is set or first asked for: finding the default reads several files.
static atomic_size_t budget;

size_t keel_memory_budget(void) {
    size_t known = budget;
    if (known) {
        return known;
    }
    size_t limit = keel_virtual_limit();
    return atomic_compare_exchange_strong(&budget, &known, limit) ? limit : known;
}

void keel_memory_set_budget(size_t bytes) {
    budget = bytes;
}
