/// Which options each marker takes.
#pragma once

#include "marker.h"

/// What a marker stands above.
typedef enum Marked {
    MARKED_STRUCT = 1 << 0,
    MARKED_CLASS = 1 << 1,
    MARKED_ENUM = 1 << 2,
    MARKED_FOREIGN_STRUCT = 1 << 3,
    MARKED_FIELD = 1 << 4,
    MARKED_ENUM_VALUE = 1 << 5,
    MARKED_FUNCTION = 1 << 6,
    MARKED_PROCESSOR = 1 << 7,
    MARKED_OBSERVER = 1 << 8,
    MARKED_HOOK = 1 << 9,
} Marked;

/// Reports each option that is unknown, lacks its value, or may not repeat. `marker` may be null.
bool options_check(const Marker *marker, Marked marked);

/// The flags that the marker's options stand for, as a C expression; null if there are none.
const char *options_flags(const Marker *marker, Marked marked);
