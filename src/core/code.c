#include <keel/core/code.h>

#include <stdatomic.h>

enum {
    PAGE_BYTES = 4096,
    COUNTERS = 4096,
};

/// One for each page of code, and for those that lie a multiple of 16 MiB away. That needs no lock,
/// and a false match only keeps a library loaded for longer.
static atomic_int_least32_t uses[COUNTERS];

void keel_code_count_use(uintptr_t address, int32_t change) {
    if (address) {
        atomic_fetch_add_explicit(&uses[address / PAGE_BYTES % COUNTERS], change,
                                  memory_order_acq_rel);
    }
}

bool keel_code_is_retained(uintptr_t begin, uintptr_t end) {
    for (uintptr_t page = begin / PAGE_BYTES; page * PAGE_BYTES < end; page++) {
        if (atomic_load_explicit(&uses[page % COUNTERS], memory_order_acquire) > 0) {
            return true;
        }
    }
    return false;
}
