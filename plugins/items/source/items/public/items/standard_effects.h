/// The effects that come with the plugin. In content, their names need no `Keel`.
#pragma once

#include <items/effect.h>

KEEL_BEGIN_DECLARATIONS

/// What effects change in a creature. It is a fragment, or a field of an object.
KEEL_STRUCT(fragment)
typedef struct KeelVitals {
    KEEL_PROPERTY(default = 100)
    double health;
    /// Equipment adds its attribute `max_health` to this.
    KEEL_PROPERTY(default = 100)
    double max_health;
    double mana;
    /// Equipment adds its attribute `max_mana` to this.
    double max_mana;
    KEEL_PROPERTY(default = 1)
    int32_t level;
    KeelGameplayTags statuses;
} KeelVitals;

/// Gives health, up to the maximum.
KEEL_CLASS()
typedef struct KeelHeal {
    KeelItemEffect base;
    KEEL_PROPERTY(min = 0)
    double amount;
} KeelHeal;

/// Gives mana, up to the maximum.
KEEL_CLASS()
typedef struct KeelRestoreMana {
    KeelItemEffect base;
    KEEL_PROPERTY(min = 0)
    double amount;
} KeelRestoreMana;

/// Fills health and mana.
KEEL_CLASS()
typedef struct KeelRestoreAll {
    KeelItemEffect base;
} KeelRestoreAll;

/// Takes health, down to 0.
KEEL_CLASS()
typedef struct KeelDamage {
    KeelItemEffect base;
    KEEL_PROPERTY(min = 0)
    double amount;
    /// Such as `lightning`. The attribute of that name in the target's equipment lessens it.
    KeelName element;
} KeelDamage;

/// Gives each of the statuses that the target lacks.
KEEL_CLASS()
typedef struct KeelApplyStatus {
    KeelItemEffect base;
    KeelGameplayTags statuses;
} KeelApplyStatus;

/// Ends statuses.
KEEL_CLASS()
typedef struct KeelCure {
    KeelItemEffect base;
    /// This one and those below it; with none, all of them.
    KeelGameplayTag status;
} KeelCure;

/// Moves the target to a random place nearby, in x and y. That is an entity's position fragment, or
/// an object's `KeelPoint`.
KEEL_CLASS()
typedef struct KeelTeleport {
    KeelItemEffect base;
    KEEL_PROPERTY(min = 0, max = 1e30F)
    float radius;
} KeelTeleport;

/// Raises the level.
KEEL_CLASS()
typedef struct KeelLevelUp {
    KeelItemEffect base;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t levels;
} KeelLevelUp;

/// Runs all of its effects, in order.
KEEL_CLASS()
typedef struct KeelEffectSequence {
    KeelItemEffect base;
    KEEL_PROPERTY(instanced)
    KeelItemEffects effects;
    /// They act on the source, in place of the target.
    bool on_source;
} KeelEffectSequence;

/// Runs `count` different ones of its effects, picked at random.
KEEL_CLASS()
typedef struct KeelRandomEffects {
    KeelItemEffect base;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t count;
    KEEL_PROPERTY(instanced)
    KeelItemEffects effects;
} KeelRandomEffects;

KEEL_END_DECLARATIONS

#include <items/standard_effects.gen.h>
