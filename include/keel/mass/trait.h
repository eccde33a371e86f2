/// Traits: features that a config lists, each with its settings, fragments and processors.
#pragma once

#include <keel/core/string.h>
#include <keel/object/object.h>
#include <keel/reflect/any.h>

KEEL_BEGIN_DECLARATIONS

/// The base of traits. A derived class's fields are its settings.
KEEL_CLASS(abstract)
typedef struct KeelTrait {
    KeelObject base;
} KeelTrait;

/// Collects what a config's traits supply. It is good only during the call that was given it.
typedef struct KeelTraitBuilder KeelTraitBuilder;

/// Says what the trait supplies and needs. It is called when content loads and once for each world,
/// so it must depend only on the trait and on the assets that it points to, which may be null.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_trait_build(const KeelTrait *trait, KeelTraitBuilder *builder);

/// Supplies a fragment of any kind, or a tag, and gives its initial value to edit (null for a tag).
/// That starts as the defaults, or as an earlier trait left it.
KEEL_API void *keel_trait_add_type(KeelTraitBuilder *builder, const KeelType *type);

/// `keel_trait_add(builder, Health)->value = trait->health;`
#define keel_trait_add(builder, T) ((T *)keel_trait_add_type(builder, KEEL_TYPE(T)))

/// `keel_trait_add_tag(builder, Hostile);`
#define keel_trait_add_tag(builder, T) ((void)keel_trait_add_type(builder, KEEL_TYPE(T)))

/// Like `keel_trait_add_type`, for a shared fragment that processors write: see
/// `KeelEntityConfig.writable`.
KEEL_API void *keel_trait_add_writable_type(KeelTraitBuilder *builder, const KeelType *type);

/// `keel_trait_add_writable(builder, Squad)->morale = 5;`
#define keel_trait_add_writable(builder, T)                                                        \
    ((T *)keel_trait_add_writable_type(builder, KEEL_TYPE(T)))

/// Refuses the config unless it lists that type or one of its traits supplies it.
KEEL_API void keel_trait_require_type(KeelTraitBuilder *builder, const KeelType *type);

/// `keel_trait_require(builder, Position);`
#define keel_trait_require(builder, T) keel_trait_require_type(builder, KEEL_TYPE(T))

/// Has a world run that processor or observer, even a `manual` one, from the config's first spawn.
/// The name is as for `keel_world_add_processor`, and is copied.
KEEL_API void keel_trait_add_processor(KeelTraitBuilder *builder, const char *name);

/// Refuses the config. `path` leads from the trait to the setting at fault, and may be empty.
KEEL_API void keel_trait_refuse(KeelTraitBuilder *builder, const char *path, const char *format,
                                ...) KEEL_PRINTF(3, 4);

/// A trait that is only content.
KEEL_CLASS()
typedef struct KeelFragmentsTrait {
    KeelTrait base;
    /// Fragments and tags. Each replaces what an earlier trait gave its type.
    KEEL_PROPERTY(meta.merge = type)
    KEEL_ARRAY(KeelAny) fragments;
    /// The names of `manual` processors and observers to run.
    KEEL_ARRAY(KeelString) processors;
} KeelFragmentsTrait;

KEEL_END_DECLARATIONS

#include <keel/mass/trait.gen.h>
