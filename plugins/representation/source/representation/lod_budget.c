#include "lod_budget.h"

#include <keel/core/random.h>

#include <string.h>

static void swap_contenders(Contender *a, Contender *b) {
    Contender held = *a;
    *a = *b;
    *b = held;
}

/// Moves the `wanted` lowest ranks to the front, in linear time on average.
static void select_nearest(Contender *items, size_t count, size_t wanted) {
    KeelRandom random = keel_random_seed(count);
    while (wanted > 0 && wanted < count) {
        swap_contenders(&items[keel_random_uint64(&random) % count], &items[count - 1]);
        size_t nearer = 0;
        for (size_t i = 0; i + 1 < count; i++) {
            if (items[i].rank < items[count - 1].rank) {
                swap_contenders(&items[i], &items[nearer++]);
            }
        }
        swap_contenders(&items[nearer], &items[count - 1]);
        if (wanted <= nearer) {
            count = nearer;
        } else {
            items += nearer + 1;
            count -= nearer + 1;
            wanted -= nearer + 1;
        }
    }
}

/// One that has the level already counts as nearer, so that two do not keep trading the last place.
static uint64_t rank_for(const Contender *contender, KeelLod level) {
    float margin = contender->level_before <= level ? lod_margin(contender->rules) : 1;
    float squared = contender->squared_distance / (margin * margin);
    uint32_t bits; // Those of a float that is not negative rise with it.
    memcpy(&bits, &squared, sizeof bits);
    return (uint64_t)bits << 32 | contender->entity_index;
}

static void apply_budget(Contender *items, size_t count, KeelLod level, size_t budget) {
    size_t at_level = 0;
    for (size_t i = 0; i < count; i++) {
        if (items[i].state->level == level) {
            items[i].rank = rank_for(&items[i], level);
            swap_contenders(&items[i], &items[at_level++]);
        }
    }
    select_nearest(items, at_level, budget);
    for (size_t i = budget; i < at_level; i++) {
        items[i].state->level = (KeelLod)(level + 1);
    }
}

/// Moves all that share the first one's rules to the front, and counts them.
static size_t gather_rivals(Contender *items, size_t count) {
    size_t rivals = 1;
    for (size_t i = 1; i < count; i++) {
        if (items[i].rules == items[0].rules) {
            swap_contenders(&items[i], &items[rivals++]);
        }
    }
    return rivals;
}

void lod_apply_budgets(Contenders *contenders) {
    for (size_t first = 0, count; first < contenders->count; first += count) {
        Contender *rivals = &contenders->items[first];
        const uint32_t *budgets = rivals->rules->max_counts;
        count = gather_rivals(rivals, contenders->count - first);
        for (KeelLod level = KEEL_LOD_HIGH; level < KEEL_LOD_OFF; level++) {
            if (budgets[level] > 0 && budgets[level] < count) {
                apply_budget(rivals, count, level, budgets[level]);
            }
        }
    }
}
