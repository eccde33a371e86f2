/// The Moving AI maps of the test data, which are not part of the repository.
#pragma once

#include <keel/core/string.h>

/// A map, its scenario, and the optimal lengths that are published in the scenario.
typedef struct SharedMap {
    KeelString map, scenario;
    KEEL_ARRAY(double) lengths;
} SharedMap;

/// The map of that name, such as "brc202d". Skips the test if the data is absent.
SharedMap shared_map_open(const char *name);

void shared_map_close(SharedMap *map);
