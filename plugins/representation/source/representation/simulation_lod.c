#include "lod_rating.h"

#include <representation/simulation_lod.h>

KEEL_FUNCTION(override = keel_trait_build, hidden)
static void keel_simulation_lod_trait_build(const KeelSimulationLodTrait *trait,
                                            KeelTraitBuilder *builder) {
    lod_rules_check(&trait->lod, builder);
    keel_trait_add(builder, KeelSimulationLod);
    KeelSimulationLodSettings *settings = keel_trait_add(builder, KeelSimulationLodSettings);
    settings->lod = trait->lod;
    for (size_t level = 0; level < KEEL_COUNT(trait->intervals); level++) {
        settings->intervals[level] = trait->intervals[level];
    }
    if (trait->tags) {
        keel_trait_add_tag(builder, KeelLodOff);
    }
}

/// Works out each `KeelSimulationLod`'s level.
KEEL_CLASS(default.group = "KeelSimulationDetail", default.after = "KeelFromActor")
typedef struct KeelSimulationRating {
    KeelLodRating base;
} KeelSimulationRating;

KEEL_FUNCTION(override = keel_processor_configure, hidden)
static void keel_simulation_rating_configure(KeelSimulationRating *rating) {
    lod_rating_configure(&rating->base, KEEL_TYPE(KeelSimulationLod),
                         KEEL_TYPE(KeelSimulationLodSettings));
}

// The entity's slot staggers the ticks, so that every frame has a like share of them.
KEEL_PROCESSOR(group = KeelSimulationDetail, after = KeelSimulationRating)
static void keel_pace_ticks(KeelEntity entity, KeelSimulationLod *simulation,
                            const KeelSimulationLodSettings *settings, const KeelFrame *frame) {
    uint32_t interval = settings->intervals[simulation->lod.level], waited = simulation->waited + 1;
    bool ticks = waited >= interval || ((uint32_t)frame->number + entity.index) % interval == 0;
    simulation->delta = ticks ? (float)waited * frame->delta : 0;
    simulation->waited = ticks ? 0 : waited;
}

/// Keeps the tags in step with the levels, for the entities that have one.
KEEL_CLASS(default.group = "KeelSimulationDetail", default.after = "KeelSimulationRating")
typedef struct KeelLodTagging {
    KeelProcessor base;
    KEEL_PROPERTY(ignore)
    KeelQuery *tagged;
} KeelLodTagging;

KEEL_FUNCTION(override = keel_processor_configure, hidden)
static void keel_lod_tagging_configure(KeelLodTagging *tagging) {
    tagging->tagged =
        keel_processor_query(tagging, KEEL_READ(KeelSimulationLod),
                             KEEL_ANY(KEEL_WITH(KeelLodHigh)), KEEL_ANY(KEEL_WITH(KeelLodMedium)),
                             KEEL_ANY(KEEL_WITH(KeelLodLow)), KEEL_ANY(KEEL_WITH(KeelLodOff)));
}

static void tag_view(void *context, const KeelView *view) {
    (void)context;
    const KeelType *tags[] = {KEEL_TYPE(KeelLodHigh), KEEL_TYPE(KeelLodMedium),
                              KEEL_TYPE(KeelLodLow), KEEL_TYPE(KeelLodOff)};
    KeelLod tagged = KEEL_LOD_HIGH;
    while (tagged < KEEL_LOD_OFF && !keel_view_has_type(view, tags[tagged])) {
        tagged++;
    }
    const KeelSimulationLod *simulations = keel_view_read(view, KeelSimulationLod);
    for (size_t i = 0; i < view->count; i++) {
        KeelLod level = simulations[i].lod.level;
        if (level != tagged) {
            keel_commands_swap_types(view->commands, view->entities[i], tags[tagged], tags[level]);
        }
    }
}

KEEL_FUNCTION(override = keel_processor_execute, hidden)
static void keel_lod_tagging_execute(KeelLodTagging *tagging, const KeelExecution *execution) {
    (void)execution;
    keel_query_each(tagging->tagged, tag_view, NULL);
}
