// Hunger and fatigue, and the effect by which food meets the first.
#include "town.h"

#include <math.h>

KEEL_STRUCT(shared_fragment)
typedef struct Stamina {
    /// How long it takes for a need to grow from 0 to 1.
    KEEL_PROPERTY(default = 28, min = 1)
    float seconds_fed;
    KEEL_PROPERTY(default = 30, min = 1)
    float seconds_awake;
} Stamina;

KEEL_PROCESSOR()
static void grow_needy(Needs *needs, const Stamina *stamina, const KeelFrame *frame) {
    needs->hunger += frame->delta / stamina->seconds_fed;
    needs->fatigue += frame->delta / stamina->seconds_awake;
}

KEEL_CLASS()
typedef struct Nourish {
    KeelItemEffect base;
    KEEL_PROPERTY(min = 0)
    float amount;
} Nourish;

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool nourish(const Nourish *effect, const KeelEffectContext *context) {
    Needs *needs = keel_effect_edit(context, context->target, Needs);
    if (needs) {
        needs->hunger = fmaxf(needs->hunger - effect->amount, 0);
    }
    return needs != NULL;
}

/// Holds if the villager has an item with the tag.
KEEL_CLASS(meta.read = KeelInventory)
typedef struct Carries {
    KeelTreeCondition base;
    KeelGameplayTag tag;
} Carries;

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool carries(const Carries *condition, KeelTreeContext *context) {
    KeelIngredient wanted = {.tag = condition->tag};
    return count_carried(keel_tree_read(context, KeelInventory), &wanted) > 0;
}
