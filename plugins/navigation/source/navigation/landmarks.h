/// Known distances from a few remote corners, which tell a search how long the detours ahead are.
///
/// If a landmark is 90 from one place and 20 from another, those two are at least 70 apart.
#pragma once

#include "corner_graph.h"

/// Their distances fill one cache line.
#define LANDMARK_COUNT 8

/// The distances from one place to the landmarks of its region.
typedef struct Bearings {
    _Alignas(64) Cost to[LANDMARK_COUNT];
} Bearings;

/// Chooses the landmarks and gives the bearings of every corner. Free them with `keel_free`.
Bearings *keel_landmarks_survey(const CornerGraph *graph);

/// The greater of `bound` and what the landmarks prove the way between two places to cost.
KEEL_INLINE Cost raise_bound(Cost bound, const Bearings *a, const Bearings *b) {
    for (size_t i = 0; i < LANDMARK_COUNT; i++) {
        Cost difference = llabs(a->to[i] - b->to[i]);
        bound = difference > bound ? difference : bound;
    }
    return bound;
}
