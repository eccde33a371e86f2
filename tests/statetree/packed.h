/// Checks where an agent's instance data lies.
#pragma once

#include "support/test.h"

#include <keel/reflect/any.h>

/// Asserts that there are several values, and that only a header and padding lie between them.
KEEL_INLINE void assert_packed(const KeelAny *items, size_t count) {
    const char *next = NULL;
    size_t found = 0;
    for (const KeelAny *any = items; any != items + count; any++) {
        if (!any->data) {
            continue;
        }
        assert_int_equal((uintptr_t)any->data % 16, 8); // Separate blocks can be neighbours too.
        if (found++ > 0) {
            assert_ptr_equal(any->data, next);
        }
        next = (const char *)any->data + (8 + any->type->size + 15) / 16 * 16;
    }
    assert_true(found >= 2);
}
