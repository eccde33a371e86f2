// Keeps each level of detail within its count, by dropping the farthest entities a level.
#pragma once

#include <keel/core/array.h>
#include <keel/core/handles.h>
#include <representation/lod.h>

/// An entity at a level that has a budget.
typedef struct Contender {
    const KeelLodRules *rules;
    KeelLodState *state;
    float squared_distance;
    KeelLod level_before;
    /// Orders the contenders for one level. No two are equal, so threads cannot change who wins.
    uint64_t rank;
    uint32_t entity_index;
} Contender;

typedef KEEL_ARRAY(Contender) Contenders;

/// The factor by which hysteresis stretches a distance.
static inline float lod_margin(const KeelLodRules *rules) {
    return 1 + rules->hysteresis / 100;
}

/// Lowers the levels of those over budget. It reorders the list, whose order changes no result.
void lod_apply_budgets(Contenders *contenders);
