/// The capabilities that come with the plugin. In content, their names need no `Keel`.
#pragma once

#include <items/effect.h>
#include <items/recipe.h>

KEEL_BEGIN_DECLARATIONS

/// Using it takes one, and runs the effects.
KEEL_CLASS()
typedef struct KeelConsumable {
    KeelItemCapability base;
    KEEL_PROPERTY(instanced)
    KeelItemEffects effects;
} KeelConsumable;

/// Throwing it takes one, and runs the effects on what it hits.
KEEL_CLASS()
typedef struct KeelThrowable {
    KeelItemCapability base;
    KEEL_PROPERTY(instanced)
    KeelItemEffects effects;
} KeelThrowable;

/// While it is equipped, an attack with it runs the effects on what it hits.
KEEL_CLASS()
typedef struct KeelOnHit {
    KeelItemCapability base;
    KEEL_PROPERTY(instanced)
    KeelItemEffects effects;
} KeelOnHit;

/// What a piece of equipment adds to one of its wearer's attributes.
KEEL_STRUCT()
typedef struct KeelAttributeModifier {
    KeelName attribute;
    double amount;
} KeelAttributeModifier;

/// It can be worn or held.
KEEL_CLASS()
typedef struct KeelEquippable {
    KeelItemCapability base;
    /// Where, such as `head`. Each place holds one item.
    KEEL_PROPERTY(default = "hand")
    KeelName slot;
    KEEL_ARRAY(KeelAttributeModifier) modifiers;
} KeelEquippable;

/// A shop sells it.
KEEL_CLASS()
typedef struct KeelBuyable {
    KeelItemCapability base;
    /// What the shop asks for one.
    KEEL_PROPERTY(min = 0)
    int64_t price;
} KeelBuyable;

/// A shop buys it.
KEEL_CLASS()
typedef struct KeelSellable {
    KeelItemCapability base;
    /// What the shop pays for one.
    KEEL_PROPERTY(min = 0)
    int64_t price;
} KeelSellable;

/// It breaks when its wear reaches `max_durability`.
KEEL_CLASS()
typedef struct KeelDurable {
    KeelItemCapability base;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t max_durability;
} KeelDurable;

/// Each one has an inventory of its own, and so never stacks.
KEEL_CLASS()
typedef struct KeelContainer {
    KeelItemCapability base;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t slots;
} KeelContainer;

KEEL_END_DECLARATIONS

#include <items/capabilities.gen.h>
