// The rules that items obey. Bounds are checked again here, for items that are composed in C.
#include <items/capabilities.h>
#include <items/standard_effects.h>

#include <math.h>

// Puts `field[index]` before the paths of the problems from `first` on. Sound items format nothing.
static void nest_problems(KeelAssetProblems *problems, size_t first, const char *field,
                          size_t index) {
    for (size_t i = first; i < problems->list.count; i++) {
        KeelString *path = &problems->list.items[i].path;
        KeelString nested = keel_string_format("%s[%zu]%s%s", field, index, path->length ? "." : "",
                                               keel_string_chars(path));
        keel_string_free(path);
        *path = nested;
    }
}

static void require_at_least(int64_t least, int64_t value, const char *field,
                             KeelAssetProblems *problems) {
    if (value < least) {
        keel_asset_problems_add(problems, field, "%s must be at least %d", field, (int)least);
    }
}

KEEL_FUNCTION(override = keel_asset_validate)
static void validate_item(const KeelItemDefinition *item, KeelAssetProblems *problems) {
    require_at_least(1, item->max_stack, "max_stack", problems);
    for (size_t i = 0; i < item->capabilities.count; i++) {
        const KeelItemCapability *capability = item->capabilities.items[i];
        size_t first = problems->list.count;
        if (!capability) {
            keel_asset_problems_add(problems, "", "a capability cannot be null; remove it");
        } else if (keel_object_is(capability, KeelItemEffect)) {
            keel_asset_problems_add(problems, "",
                                    "nothing would run this effect; put it in the \"effects\" of a "
                                    "Consumable, Throwable or OnHit");
        } else {
            keel_item_capability_validate(capability, problems);
        }
        nest_problems(problems, first, "capabilities", i);
    }
}

static void validate_recipe(const KeelRecipe *recipe, KeelAssetProblems *problems) {
    for (size_t i = 0; i < recipe->inputs.count; i++) {
        const KeelIngredient *input = &recipe->inputs.items[i];
        size_t first = problems->list.count;
        if ((input->item == NULL) == keel_name_is_none(input->tag.name)) {
            keel_asset_problems_add(problems, "", "an input needs either an \"item\" or a \"tag\"");
        }
        require_at_least(1, input->count, "count", problems);
        nest_problems(problems, first, "inputs", i);
    }
    for (size_t i = 0; i < recipe->outputs.count; i++) {
        size_t first = problems->list.count;
        if (!recipe->outputs.items[i].item) {
            keel_asset_problems_add(problems, "", "an output needs an \"item\"");
        }
        require_at_least(1, recipe->outputs.items[i].count, "count", problems);
        nest_problems(problems, first, "outputs", i);
    }
    if (!isfinite(recipe->time) || recipe->time < 0) {
        keel_asset_problems_add(problems, "time", "time must be a number of seconds, 0 or more");
    }
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_craftable(const KeelCraftable *craftable, KeelAssetProblems *problems) {
    for (size_t i = 0; i < craftable->recipes.count; i++) {
        size_t first = problems->list.count;
        validate_recipe(&craftable->recipes.items[i], problems);
        nest_problems(problems, first, "recipes", i);
    }
}

void keel_item_effects_validate(const KeelItemEffects *effects, const char *field,
                                KeelAssetProblems *problems) {
    for (size_t i = 0; i < effects->count; i++) {
        size_t first = problems->list.count;
        if (effects->items[i]) {
            keel_item_capability_validate(&effects->items[i]->base, problems);
        } else {
            keel_asset_problems_add(problems, "", "an effect cannot be null; remove it");
        }
        nest_problems(problems, first, field, i);
    }
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_consumable(const KeelConsumable *consumable, KeelAssetProblems *problems) {
    keel_item_effects_validate(&consumable->effects, "effects", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_throwable(const KeelThrowable *throwable, KeelAssetProblems *problems) {
    keel_item_effects_validate(&throwable->effects, "effects", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_on_hit(const KeelOnHit *on_hit, KeelAssetProblems *problems) {
    keel_item_effects_validate(&on_hit->effects, "effects", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_sequence(const KeelEffectSequence *sequence, KeelAssetProblems *problems) {
    keel_item_effects_validate(&sequence->effects, "effects", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_random(const KeelRandomEffects *pool, KeelAssetProblems *problems) {
    if (pool->count < 1 || (size_t)pool->count > pool->effects.count) {
        keel_asset_problems_add(problems, "count", "cannot pick %d different effects out of %zu",
                                pool->count, pool->effects.count);
    }
    keel_item_effects_validate(&pool->effects, "effects", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_equippable(const KeelEquippable *equippable, KeelAssetProblems *problems) {
    for (size_t i = 0; i < equippable->modifiers.count; i++) {
        const KeelAttributeModifier *modifier = &equippable->modifiers.items[i];
        size_t first = problems->list.count;
        if (keel_name_is_none(modifier->attribute) || !isfinite(modifier->amount)) {
            keel_asset_problems_add(problems, "",
                                    "a modifier needs an \"attribute\" and a finite \"amount\"");
        }
        nest_problems(problems, first, "modifiers", i);
    }
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_buyable(const KeelBuyable *buyable, KeelAssetProblems *problems) {
    require_at_least(0, buyable->price, "price", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_sellable(const KeelSellable *sellable, KeelAssetProblems *problems) {
    require_at_least(0, sellable->price, "price", problems);
}

KEEL_FUNCTION(override = keel_item_capability_validate)
static void validate_container(const KeelContainer *container, KeelAssetProblems *problems) {
    require_at_least(1, container->slots, "slots", problems);
}
