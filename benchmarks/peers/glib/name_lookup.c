#include "rows/name_lookup.h"

#include <glib.h>

static NameWork work;

static void setup(void) {
    name_work_setup(&work, g_quark_from_string);
}

static void run(void) {
    name_work_run(&work, g_quark_from_string);
}

static uint64_t checksum(void) {
    return work.matches;
}

BENCH_PEER(name_lookup, .setup = setup, .run = run, .checksum = checksum);
