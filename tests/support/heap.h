/// Gives each test a fresh heap. List its tests with `HEAP_TEST`.
#pragma once

#include "support/test.h"

#include <keel/object/heap.h>

#define HEAP_TEST(name) cmocka_unit_test_setup_teardown(name, test_make_heap, test_destroy_heap)

static KeelObject *root;

static int test_make_heap(void **state) {
    *state = root = keel_heap_create(KEEL_TYPE(KeelObject));
    return 0;
}

static int test_destroy_heap(void **state) {
    keel_heap_destroy(*state);
    return 0;
}
