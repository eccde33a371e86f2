// A maximum flow from stacks to inputs. An input that finds nothing spare takes items from another
// input, which looks for a substitute in its turn.
#include "matching.h"

#include "stacks.h"

#include <keel/core/memory.h>

#include <string.h>

typedef struct Matching {
    const KeelRecipe *recipe;
    const KeelItemStacks *stacks;
    int32_t *spent;  // By stack.
    int32_t *shares; // By stack, and then by input.
    bool *is_asked;  // By input, in the current search.
} Matching;

static bool can_serve(const KeelItemStack *stack, const KeelIngredient *input) {
    return keel_ingredient_accepts(input, stack->item) && keel_stack_is_spendable(stack);
}

static int32_t *share_of(const Matching *matching, size_t stack, size_t input) {
    return &matching->shares[stack * matching->recipe->inputs.count + input];
}

static int32_t take_spare(const Matching *matching, size_t input, int32_t wanted) {
    int32_t found = 0;
    for (size_t i = 0; i < matching->stacks->count && found < wanted; i++) {
        const KeelItemStack *stack = &matching->stacks->items[i];
        int32_t spare = stack->count - matching->spent[i];
        if (spare > 0 && can_serve(stack, &matching->recipe->inputs.items[input])) {
            int32_t taken = spare < wanted - found ? spare : wanted - found;
            matching->spent[i] += taken;
            *share_of(matching, i, input) += taken;
            found += taken;
        }
    }
    return found;
}

// Gives the input up to `wanted` more items, and leaves every other input as many as it had.
static int32_t supply(const Matching *matching, size_t input, int32_t wanted) {
    matching->is_asked[input] = true;
    int32_t found = take_spare(matching, input, wanted);
    for (size_t i = 0; i < matching->stacks->count && found == 0; i++) {
        if (!can_serve(&matching->stacks->items[i], &matching->recipe->inputs.items[input])) {
            continue;
        }
        for (size_t other = 0; other < matching->recipe->inputs.count && found == 0; other++) {
            int32_t *held = share_of(matching, i, other);
            if (*held > 0 && !matching->is_asked[other]) {
                found = supply(matching, other, *held < wanted ? *held : wanted);
                *held -= found;
                *share_of(matching, i, input) += found;
            }
        }
    }
    return found;
}

static bool fail_for(const KeelIngredient *input, int64_t missing, KeelError *error) {
    return keel_fail(error, KEEL_ERROR_NOT_FOUND, "the recipe needs %d more %s%s", (int)missing,
                     input->item ? "" : "of any ",
                     input->item ? keel_item_id(input->item) : keel_name_chars(input->tag.name));
}

static bool supply_all(const Matching *matching, KeelError *error) {
    size_t input_count = matching->recipe->inputs.count;
    for (size_t i = 0; i < input_count; i++) {
        const KeelIngredient *input = &matching->recipe->inputs.items[i];
        for (int32_t missing = input->count; missing > 0;) {
            memset(matching->is_asked, 0, input_count * sizeof(bool));
            int32_t found = supply(matching, i, missing);
            if (found == 0) {
                return fail_for(input, missing, error);
            }
            missing -= found;
        }
    }
    return true;
}

// Most of a menu's recipes fail here, before anything is allocated.
static bool has_each_alone(const KeelItemStacks *stacks, const KeelRecipe *recipe,
                           KeelError *error) {
    for (size_t i = 0; i < recipe->inputs.count; i++) {
        const KeelIngredient *input = &recipe->inputs.items[i];
        int64_t missing = input->count;
        for (size_t j = 0; j < stacks->count && missing > 0; j++) {
            missing -= can_serve(&stacks->items[j], input) ? stacks->items[j].count : 0;
        }
        if (missing > 0) {
            return fail_for(input, missing, error);
        }
    }
    return true;
}

bool keel_match_inputs(const KeelInventory *inventory, const KeelRecipe *recipe, int32_t *spent,
                       KeelError *error) {
    const KeelItemStacks *stacks = &inventory->stacks;
    if (!has_each_alone(stacks, recipe, error)) {
        return false;
    }
    Matching matching = {.recipe = recipe,
                         .stacks = stacks,
                         .spent = KEEL_NEW_ARRAY(int32_t, stacks->count),
                         .shares = KEEL_NEW_ARRAY(int32_t, stacks->count * recipe->inputs.count),
                         .is_asked = KEEL_NEW_ARRAY(bool, recipe->inputs.count)};
    bool is_met = supply_all(&matching, error);
    if (is_met && spent) {
        memcpy(spent, matching.spent, stacks->count * sizeof *spent);
    }
    keel_free(matching.spent);
    keel_free(matching.shares);
    keel_free(matching.is_asked);
    return is_met;
}
