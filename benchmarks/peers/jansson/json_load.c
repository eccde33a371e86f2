#include "rows/saves.h"

#include <jansson.h>
#include <string.h>

static json_t *root;

static void setup(void) {
    saves_json();
}

static void prepare(void) {
    json_decref(root);
}

static void run(void) {
    root = json_loadb(saves_json()->chars, saves_json()->length, 0, NULL);
}

static const json_t *values_of(const char *type) {
    const json_t *sections = json_object_get(root, "sections");
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i);
        if (strcmp(json_string_value(json_object_get(section, "type")), type) == 0) {
            return json_object_get(section, "values");
        }
    }
    return NULL;
}

static uint64_t checksum(void) {
    const json_t *velocities = values_of("Velocity");
    uint64_t sum = json_array_size(values_of("KeelEntity"));
    for (size_t i = 0; i < json_array_size(velocities); i++) {
        sum +=
            bits_of((float)json_number_value(json_object_get(json_array_get(velocities, i), "x")));
    }
    return sum;
}

BENCH_PEER(json_load_1m, .setup = setup, .prepare = prepare, .run = run, .checksum = checksum);
