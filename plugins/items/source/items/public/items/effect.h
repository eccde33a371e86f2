/// Effects: capabilities that are executed, as commands on a source and a target.
#pragma once

#include <items/definition.h>

KEEL_BEGIN_DECLARATIONS

/// The base of all effects. A game adds one by deriving a class and overriding its execution.
KEEL_CLASS(abstract)
typedef struct KeelItemEffect {
    KeelItemCapability base;
} KeelItemEffect;

/// Effects in the order in which they run. Mark a field of this type `instanced`.
typedef KEEL_ARRAY(KeelItemEffect *) KeelItemEffects;

/// For `keel_item_capability_validate`: checks each of the effects in the field named `field`.
KEEL_API void keel_item_effects_validate(const KeelItemEffects *effects, const char *field,
                                         KeelAssetProblems *problems);

KEEL_END_DECLARATIONS

#include <items/effect.gen.h>
