#include "rows/alloc_churn.h"

#include <keel/core/platform/library.h>

static Churn churn;
static void *(*mi_malloc)(size_t size);
static void (*mi_free)(void *block);

static void setup(void) {
    KeelError error;
    KeelLibrary *library = keel_library_open(MIMALLOC_PATH, &error);
    KEEL_REQUIRE(library, "%s: %s", error.file, error.cause);
    mi_malloc = (void *(*)(size_t))keel_library_function(library, "mi_malloc");
    mi_free = (void (*)(void *))keel_library_function(library, "mi_free");
    churn_setup(&churn, mi_malloc);
}

static void run(void) {
    churn_run(&churn, mi_malloc, mi_free);
}

static uint64_t checksum(void) {
    return churn_checksum(&churn);
}

BENCH_PEER(alloc_churn, .setup = setup, .run = run, .checksum = checksum);
