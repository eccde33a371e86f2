#include "rows/items.h"

#include <keel/core/platform/file.h>

#include <jansson.h>

static KeelString text;
static json_t *root;

// The file is read beforehand, since jansson parses memory faster than a stream.
static void setup(void) {
    KeelError error;
    KEEL_REQUIRE(keel_file_read(items_write_catalogue(ITEM_COUNT), &text, &error), "%s",
                 error.cause);
}

static void prepare(void) {
    json_decref(root);
}

static void run(void) {
    root = json_loadb(text.chars, text.length, 0, NULL);
}

static uint64_t checksum(void) {
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(root); i++) {
        const json_t *item = json_array_get(root, i);
        sum += (uint64_t)json_integer_value(json_object_get(item, "max_stack")) +
               json_array_size(json_object_get(item, "capabilities"));
    }
    return sum;
}

BENCH_PEER(items_load, .setup = setup, .prepare = prepare, .run = run, .checksum = checksum);
