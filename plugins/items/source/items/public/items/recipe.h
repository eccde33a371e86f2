/// Recipes: what goes in, what comes out, where, and how long it takes.
#pragma once

#include <items/definition.h>

KEEL_BEGIN_DECLARATIONS

/// An input of a recipe. It has an `item` or a `tag`, never both.
KEEL_STRUCT()
typedef struct KeelIngredient {
    KeelItemDefinition *item;
    /// Any mix of items with this tag, or one below it.
    KeelGameplayTag tag;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t count;
} KeelIngredient;

/// So many of an item.
KEEL_STRUCT()
typedef struct KeelItemCount {
    KeelItemDefinition *item;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t count;
} KeelItemCount;

/// One way to make something.
KEEL_STRUCT()
typedef struct KeelRecipe {
    /// Where it is made. With none it is made by hand, anywhere.
    KeelName station;
    KEEL_ARRAY(KeelIngredient) inputs;
    KEEL_ARRAY(KeelItemCount) outputs;
    /// In seconds.
    KEEL_PROPERTY(min = 0)
    double time;
} KeelRecipe;

/// The item can be made, by any of these recipes.
KEEL_CLASS()
typedef struct KeelCraftable {
    KeelItemCapability base;
    KEEL_ARRAY(KeelRecipe) recipes;
} KeelCraftable;

/// Whether the item can stand for the ingredient. Any thread.
KEEL_API bool keel_ingredient_accepts(const KeelIngredient *ingredient,
                                      const KeelItemDefinition *item);

KEEL_END_DECLARATIONS

#include <items/recipe.gen.h>
