/// All that a snapshot is made of.
#pragma once

#include "mass/snapshot_objects.h"

#include <keel/mass/snapshot.h>

struct KeelSnapshot {
    World *world; ///< Null once it has been emptied.
    KeelFrame frame;
    Image image;
    SnapshotObjects objects;
    char *block; ///< The image's handles and values.
    size_t size, capacity, alignment;
};
