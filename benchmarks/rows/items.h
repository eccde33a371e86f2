/// The catalogue of the rows about items.
#pragma once

#include "bench.h"

enum {
    ITEM_COUNT = 100000
};

/// Writes a catalogue of `count` items in JSON. The path lasts, like the file, until exit.
const char *items_write_catalogue(size_t count);
