/// Entity configs: what an entity starts with, written as content.
#pragma once

#include <keel/mass/trait.h>
#include <keel/object/asset.h>
#include <keel/reflect/any.h>

KEEL_BEGIN_DECLARATIONS

/// The fragments and tags that an entity starts with.
KEEL_CLASS()
typedef struct KeelEntityConfig {
    KeelAsset base;
    /// One of each class. They merge with the parent's by class, field by field.
    KEEL_PROPERTY(instanced, meta.merge = type)
    KEEL_ARRAY(KeelTrait *) traits;
    /// One of each type. They change the parent's, or else the traits', field by field.
    KEEL_PROPERTY(meta.merge = type, meta.implied_by = traits)
    KEEL_ARRAY(KeelAny) fragments;
    /// Shared fragments that processors may write: the config's entities in one world then share a
    /// value of their own. All others are constant.
    KEEL_ARRAY(const KeelType *) writable;
} KeelEntityConfig;

/// Adds a problem for each value that an entity cannot have, or would have twice. `path` names the
/// list. It is for `keel_asset_validate` of assets that list fragments. Any thread.
KEEL_API void keel_fragments_validate(const KeelAny *fragments, size_t count, const char *path,
                                      KeelAssetProblems *problems);

KEEL_END_DECLARATIONS

#include <keel/mass/config.gen.h>
