#include "actor_pool.h"

#include <keel/keel.h>

static KeelActorPool *pool_for(KeelRepresentationSubsystem *subsystem, KeelActorConfig *config) {
    for (size_t i = 0; i < subsystem->pools.count; i++) {
        if (subsystem->pools.items[i].config == config) {
            return &subsystem->pools.items[i];
        }
    }
    keel_array_add(&subsystem->pools, (KeelActorPool){.config = config});
    return &keel_array_last(&subsystem->pools);
}

/// Gives an object the model's values, but keeps the objects that it owns. False for another class.
static bool reset_object(void *object, const void *model) {
    if (!keel_object_is_valid(object) || !model ||
        keel_object_type(object) != keel_object_type(model)) {
        return false;
    }
    const KeelType *type = keel_object_type(object);
    for (size_t i = 0; i < type->property_count; i++) {
        const KeelProperty *property = &type->properties[i];
        if (!(property->flags & KEEL_PROPERTY_INSTANCED)) {
            keel_value_assign(property->type, (char *)object + property->offset,
                              (const char *)model + property->offset);
        }
    }
    return true;
}

/// Wipes what the last entity left. False if the actor or its config has changed shape since.
static bool reset_actor(KeelActor *actor, const KeelActor *model) {
    bool fits = reset_object(actor, model) && actor->components.count == model->components.count;
    for (size_t i = 0; fits && i < actor->components.count; i++) {
        fits = reset_object(actor->components.items[i], model->components.items[i]);
    }
    return fits;
}

KeelActor *actor_pool_take(KeelRepresentationSubsystem *subsystem, KeelActorConfig *config) {
    KeelActorPool *pool = pool_for(subsystem, config);
    while (pool->actors.count > 0) {
        KeelActor *actor = keel_array_pop(&pool->actors);
        if (reset_actor(actor, config->actor)) {
            return actor;
        }
    }
    if (subsystem->new_actors_per_frame > 0 &&
        subsystem->made_this_frame >= subsystem->new_actors_per_frame) {
        return NULL;
    }
    subsystem->made_this_frame++;
    return keel_object_clone(subsystem, config->actor);
}

void actor_pool_put(KeelRepresentationSubsystem *subsystem, KeelActorConfig *config,
                    KeelActor *actor) {
    keel_array_add(&pool_for(subsystem, config)->actors, actor);
}

KEEL_FUNCTION(override = keel_asset_validate, hidden)
static void keel_actor_config_validate(const KeelActorConfig *config, KeelAssetProblems *problems) {
    if (!config->actor) {
        keel_asset_problems_add(problems, "",
                                "it needs an \"actor\", such as {\"$type\": \"Actor\"}");
        return;
    }
    for (size_t i = 0; i < config->actor->components.count; i++) {
        if (!config->actor->components.items[i]) {
            keel_asset_problems_add(problems, "actor.components",
                                    "component %zu is null; give it a \"$type\" or remove it", i);
        }
    }
}
