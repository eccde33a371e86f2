// Gives entities their levels of detail. Representation and simulation each derive a processor.
#pragma once

#include <keel/keel.h>
#include <representation/lod.h>

/// Rates the entities of one fragment type by their distance to the viewpoints.
KEEL_CLASS(abstract)
typedef struct KeelLodRating {
    KeelProcessor base;
    /// A fragment that starts with a `KeelLodState`, and a shared one that starts with its rules.
    KEEL_PROPERTY(ignore)
    const KeelType *state_type, *settings_type;
    KEEL_PROPERTY(ignore)
    KeelQuery *viewpoints, *entities;
    KEEL_PROPERTY(ignore)
    struct LodScratch *scratch;
} KeelLodRating;

/// For the derived class's `keel_processor_configure`.
void lod_rating_configure(KeelLodRating *rating, const KeelType *state, const KeelType *settings);

/// Refuses the trait whose field `lod` has rules that make no sense.
void lod_rules_check(const KeelLodRules *rules, KeelTraitBuilder *builder);

#include "lod_rating.gen.h"
