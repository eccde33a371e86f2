#include "navigation/shared_maps.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SharedMap shared_map_open(const char *name) {
    const char *data = getenv("KEEL_DATA_DIR") ? getenv("KEEL_DATA_DIR") : DEFAULT_DATA_FOLDER;
    SharedMap map = {.map = keel_string_format("%s/maps/%s.map", data, name),
                     .scenario = keel_string_format("%s/maps/%s.map.scen", data, name)};
    FILE *file = fopen(map.scenario.chars, "r");
    if (!file) {
        print_message("this test needs %s; set KEEL_DATA_DIR\n", map.scenario.chars);
        shared_map_close(&map);
        skip();
        return map;
    }
    char line[512];
    while (fgets(line, sizeof line, file)) {
        const char *last_column = strrchr(line, '\t');
        if (last_column) {
            keel_array_add(&map.lengths, strtod(last_column, NULL));
        }
    }
    fclose(file);
    assert_true(map.lengths.count > 0);
    return map;
}

void shared_map_close(SharedMap *map) {
    keel_string_free(&map->map);
    keel_string_free(&map->scenario);
    keel_array_free(&map->lengths);
}
