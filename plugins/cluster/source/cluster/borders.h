/// Which rank owns which place: space is cut in two, and each side again, until each has one box.
#pragma once

#include <keel/keel.h>

/// One entity that stands for several, and the time that those take.
typedef struct Sample {
    KeelPoint point;
    float load;
} Sample;

typedef struct Cut {
    uint32_t axis;
    float at;
} Cut;

/// The ranks from `first` up to `end` are parted by the cut at index `(first + end) / 2`.
typedef KEEL_ARRAY(Cut) Borders;

KEEL_INLINE float coordinate_of(KeelPoint point, uint32_t axis) {
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

KEEL_INLINE uint32_t borders_owner(const Borders *borders, KeelPoint point) {
    uint32_t first = 0, end = (uint32_t)borders->count;
    while (end - first > 1) {
        uint32_t middle = (first + end) / 2;
        Cut cut = borders->items[middle];
        *(coordinate_of(point, cut.axis) < cut.at ? &end : &first) = middle;
    }
    return first;
}

/// Moves the cuts, of which there is one for each rank, so that all bear about the same load. It
/// reorders the samples, whose points must be finite.
void borders_balance(Borders *borders, Sample *samples, size_t count);
