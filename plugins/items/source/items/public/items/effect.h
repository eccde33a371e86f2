/// Effects: capabilities that are executed, as commands on a source and a target.
#pragma once

#include <items/actor.h>
#include <items/definition.h>
#include <keel/core/random.h>

KEEL_BEGIN_DECLARATIONS

/// The base of all effects. A game adds one by deriving a class and overriding its execution.
KEEL_CLASS(abstract)
typedef struct KeelItemEffect {
    KeelItemCapability base;
} KeelItemEffect;

/// Effects in the order in which they run. Mark a field of this type `instanced`.
typedef KEEL_ARRAY(KeelItemEffect *) KeelItemEffects;

/// One of an actor's values that a command has changed.
KEEL_STRUCT()
typedef struct KeelItemChange {
    KeelItemActor actor;
    /// The value before the command; while that is undone, the value after it.
    KeelAny other;
    /// Of the value after the command.
    uint64_t hash_after;
    /// Of the value before it.
    uint64_t hash_before;
} KeelItemChange;

/// All that a command has changed, with one entry for each actor and type.
typedef KEEL_ARRAY(KeelItemChange) KeelItemChanges;

/// What an effect works with, lent for the call. To aim inner effects elsewhere, change a copy.
KEEL_STRUCT()
typedef struct KeelEffectContext {
    KeelItemActor source, target;
    KEEL_PROPERTY(ignore)
    KeelRandom *random; ///< The only chance that an effect may use, if it is to replay.
    KEEL_PROPERTY(ignore)
    KeelError *error; ///< May be null.
    KEEL_PROPERTY(ignore)
    KeelItemChanges *changes;
} KeelEffectContext;

/// Override it to say what an effect does; run one with `keel_item_run`. If it returns false, with
/// the context's error filled, the whole command is taken back.
KEEL_FUNCTION(virtual, hidden)
KEEL_API bool keel_item_effect_execute(const KeelItemEffect *effect,
                                       const KeelEffectContext *context);

/// Executes each of the effects, and stops at the first that fails.
KEEL_API bool keel_item_effects_execute(const KeelItemEffects *effects,
                                        const KeelEffectContext *context);

/// The actor's struct of that type, for writing; null, with the context's error filled, if it has
/// none. What is written through it can be undone, and nothing else that an effect does.
KEEL_API void *keel_effect_edit_type(const KeelEffectContext *context, KeelItemActor actor,
                                     const KeelType *type);

/// `KeelVitals *vitals = keel_effect_edit(context, context->target, KeelVitals);`
#define keel_effect_edit(context, actor, T)                                                        \
    ((T *)keel_effect_edit_type(context, actor, KEEL_TYPE(T)))

/// `keel_effect_edit_type` for a script, which then writes the value through its own handle.
KEEL_FUNCTION(meta.mods = true)
KEEL_API bool keel_effect_will_edit(const KeelEffectContext *context, KeelItemActor actor,
                                    const KeelType *type);

/// The next number of the context's generator: at least 0, and below 1.
KEEL_FUNCTION(meta.mods = true)
KEEL_API double keel_effect_roll(const KeelEffectContext *context);

/// Fills the context's error, and returns false.
KEEL_FUNCTION(meta.mods = true)
KEEL_API bool keel_effect_refuse(const KeelEffectContext *context, const char *cause);

/// For `keel_item_capability_validate`: checks each of the effects in the field named `field`.
KEEL_API void keel_item_effects_validate(const KeelItemEffects *effects, const char *field,
                                         KeelAssetProblems *problems);

KEEL_END_DECLARATIONS

#include <items/effect.gen.h>
