#include "rows/alloc_churn.h"

#include <keel/core/memory.h>

static Churn churn;

static void setup(void) {
    churn_setup(&churn, keel_alloc);
}

static void run(void) {
    churn_run(&churn, keel_alloc, keel_free);
}

static uint64_t checksum(void) {
    return churn_checksum(&churn);
}

BENCH_ROW(alloc_churn, .group = "spine", .peer_name = "mimalloc", .goal = 1.0,
          .operations = CHURN_STEPS, .keel = {.setup = setup, .run = run, .checksum = checksum});
