#include "rows/map_lookup.h"

#include <glib.h>

// NOLINTBEGIN(performance-no-int-to-ptr): GLib's fastest integer keys are held in pointers.

static GHashTable *table;
static uint32_t keys[MAP_KEY_COUNT];
static uint64_t total;

static void add(uint32_t key, uint32_t value) {
    g_hash_table_insert(table, GUINT_TO_POINTER(key), GUINT_TO_POINTER(value));
}

static void setup(void) {
    table = g_hash_table_new(NULL, NULL);
    map_work_setup(keys, add);
}

static void run(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < MAP_KEY_COUNT; i++) {
        sum += GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(keys[i])));
    }
    total = sum;
}

// NOLINTEND(performance-no-int-to-ptr)

static uint64_t checksum(void) {
    return total;
}

BENCH_PEER(map_lookup, .setup = setup, .run = run, .checksum = checksum);
