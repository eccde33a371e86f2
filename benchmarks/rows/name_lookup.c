#include "rows/name_lookup.h"

#include <keel/core/name.h>

static NameWork work;

static uint32_t look_up(const char *text) {
    return keel_name(text).index;
}

static void setup(void) {
    name_work_setup(&work, look_up);
}

static void run(void) {
    name_work_run(&work, look_up);
}

static uint64_t checksum(void) {
    return work.matches;
}

BENCH_ROW(name_lookup, .group = "spine", .peer_name = "g_quark_from_string", .goal = 2.0,
          .operations = NAME_LOOKUPS, .keel = {.setup = setup, .run = run, .checksum = checksum});
