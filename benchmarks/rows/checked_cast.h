/// The work of `checked_cast`: objects of the last class in a line of five are cast to the first,
/// with a check, and one of its fields is read.
#pragma once

#include "bench.h"

enum {
    CAST_DEPTH = 5,
    CAST_OBJECTS = 256,
    CAST_STEPS = 1 << 21,
};
