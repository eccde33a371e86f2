#include "borders.h"

#include <math.h>
#include <stdlib.h>

/// Turning a cut moves half its entities, so another axis must be this much longer.
#define TURNING_RATIO 1.5F

static int compare(float a, float b) {
    return (a > b) - (a < b);
}

static int compare_x(const void *a, const void *b) {
    return compare(((const Sample *)a)->point.x, ((const Sample *)b)->point.x);
}

static int compare_y(const void *a, const void *b) {
    return compare(((const Sample *)a)->point.y, ((const Sample *)b)->point.y);
}

static int compare_z(const void *a, const void *b) {
    return compare(((const Sample *)a)->point.z, ((const Sample *)b)->point.z);
}

static float extent_along(uint32_t axis, const Sample *samples, size_t count) {
    float low = INFINITY, high = -INFINITY;
    for (size_t index = 0; index < count; index++) {
        low = fminf(low, coordinate_of(samples[index].point, axis));
        high = fmaxf(high, coordinate_of(samples[index].point, axis));
    }
    return high - low;
}

static uint32_t choose_axis(uint32_t axis, const Sample *samples, size_t count) {
    float to_beat = extent_along(axis, samples, count) * TURNING_RATIO;
    for (uint32_t other = 0; other < 3; other++) {
        float extent = extent_along(other, samples, count);
        axis = extent > to_beat ? other : axis;
        to_beat = fmaxf(to_beat, extent);
    }
    return axis;
}

static void divide(Borders *borders, uint32_t first, uint32_t end, Sample *samples, size_t count) {
    if (end - first < 2 || count == 0) {
        return;
    }
    uint32_t middle = (first + end) / 2;
    Cut *cut = &borders->items[middle];
    cut->axis = choose_axis(cut->axis, samples, count);
    qsort(samples, count, sizeof *samples,
          cut->axis == 0   ? compare_x
          : cut->axis == 1 ? compare_y
                           : compare_z);

    double load = 0;
    for (size_t index = 0; index < count; index++) {
        load += samples[index].load;
    }
    load *= (double)(middle - first) / (end - first);
    size_t below = 0;
    for (; below + 1 < count && load > samples[below].load / 2; below++) {
        load -= samples[below].load;
    }
    cut->at = coordinate_of(samples[below].point, cut->axis);
    while (below > 0 && coordinate_of(samples[below - 1].point, cut->axis) == cut->at) {
        below--;
    }
    divide(borders, first, middle, samples, below);
    divide(borders, middle, end, samples + below, count - below);
}

void borders_balance(Borders *borders, Sample *samples, size_t count) {
    divide(borders, 0, (uint32_t)borders->count, samples, count);
}
