// Reads the input as a Moving AI map and, after a `~`, a scenario for it.
#include "fuzz.h"

#include <navigation.h>

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *path;
    path = path ? path : test_write(test_folder(), "city.map", "");
    keel_memory_set_budget(FUZZ_BUDGET);
    const uint8_t *mark = size > 0 ? memchr(data, '~', size) : NULL;
    size_t map_size = mark ? (size_t)(mark - data) : size;
    KeelGrid grid = {0};
    KeelTrips trips = {0};
    KeelError error = {0};
    fuzz_write(path, data, map_size);
    bool ok = keel_moving_ai_read_map(path, &grid, &error);
    if (ok && mark) {
        fuzz_write(path, mark + 1, size - map_size - 1);
        ok = keel_moving_ai_read_scenario(path, &grid, &trips, &error);
    }
    KEEL_REQUIRE(ok || (error.cause[0] && trips.count == 0), "a failure is silent or half done");
    keel_array_free(&trips);
    keel_grid_free(&grid);
    return 0;
}
