/// A catalogue as goods, and the actions that turn some into others.
#pragma once

#include "catalogue.h"

/// How much of a good an action gives; or takes, if negative.
typedef struct Flow {
    size_t good;
    double amount;
} Flow;

typedef KEEL_ARRAY(Flow) Flows;

typedef enum ActionKind {
    ACTION_CRAFT,
    ACTION_USE_AS_TAG, ///< Turns an item into "any item with this tag", for a recipe.
    ACTION_BUY,
    ACTION_SELL,
} ActionKind;

typedef struct Action {
    ActionKind kind;
    size_t item; ///< Whose capability it is, or which is used.
    KeelName station;
    Flows flows; ///< A good that is both taken and given appears twice.
} Action;

/// Its goods are the catalogue's items, then money, then the tags that recipes ask for.
typedef struct Economy {
    KeelStrings goods;
    size_t money;
    KEEL_ARRAY(Action) actions;
    KeelErrors broken; ///< References that lead to no item.
} Economy;

/// Actions that together leave less of nothing and more of something. None can be left out.
typedef struct Loop {
    KEEL_ARRAY(size_t) actions;
    KEEL_ARRAY(double) times; ///< For each action.
    Flows gains;
} Loop;

typedef KEEL_ARRAY(Loop) Loops;

// economy.c

Economy economy_of(const Catalogue *catalogue);
void economy_free(Economy *economy);
/// Whether all that the action takes is `present`, which has an element for each good.
bool action_is_supplied(const Action *action, const bool *present);
/// Sets the marks of the goods that the action gives, and tells whether that changed any.
bool action_mark_given(const Action *action, bool *marks, bool mark);
/// For each good, whether it can be had. An item that no recipe gives is taken to be found in the
/// world. The caller frees the result.
bool *economy_find_obtainable(const Economy *economy);

// loops.c

/// Adds loops that share no action, until none is left. False if the solver cannot decide.
bool loops_find(const Economy *economy, Loops *loops);
void loops_free(Loops *loops);
