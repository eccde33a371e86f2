#include <items/inventory.h>
#include <items/standard_effects.h>

#include <keel/mass/position.h>

#include <math.h>

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool refuse(const KeelItemEffect *effect, const KeelEffectContext *context) {
    return keel_fail(context->error, KEEL_ERROR_INVALID,
                     "%s does nothing; give it an override of keel_item_effect_execute",
                     keel_object_type(effect)->name);
}

bool keel_item_effects_execute(const KeelItemEffects *effects, const KeelEffectContext *context) {
    for (size_t i = 0; i < effects->count; i++) {
        if (effects->items[i] && !keel_item_effect_execute(effects->items[i], context)) {
            return false;
        }
    }
    return true;
}

static KeelVitals *target_vitals(const KeelEffectContext *context) {
    return keel_effect_edit(context, context->target, KeelVitals);
}

static double target_modifier(const KeelEffectContext *context, KeelName attribute) {
    return keel_inventory_modifier(keel_item_actor_get(context->target, KeelInventory), attribute);
}

// A value that is already above its maximum stays there.
static double raised(double value, double amount, double maximum) {
    double sum = value + amount < maximum ? value + amount : maximum;
    return amount > 0 && sum > value ? sum : value;
}

static bool restore(const KeelEffectContext *context, double health, double mana) {
    KeelVitals *vitals = target_vitals(context);
    if (!vitals) {
        return false;
    }
    double max_health = vitals->max_health + target_modifier(context, keel_name_find("max_health"));
    double max_mana = vitals->max_mana + target_modifier(context, keel_name_find("max_mana"));
    vitals->health = raised(vitals->health, health, max_health);
    vitals->mana = raised(vitals->mana, mana, max_mana);
    return true;
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool heal(const KeelHeal *effect, const KeelEffectContext *context) {
    return restore(context, effect->amount, 0);
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool restore_mana(const KeelRestoreMana *effect, const KeelEffectContext *context) {
    return restore(context, 0, effect->amount);
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool restore_all(const KeelRestoreAll *effect, const KeelEffectContext *context) {
    (void)effect;
    return restore(context, INFINITY, INFINITY);
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool damage(const KeelDamage *effect, const KeelEffectContext *context) {
    KeelVitals *vitals = target_vitals(context);
    double amount = effect->amount - target_modifier(context, effect->element);
    if (vitals && amount > 0) {
        vitals->health = vitals->health > amount ? vitals->health - amount : 0;
    }
    return vitals != NULL;
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool apply_status(const KeelApplyStatus *effect, const KeelEffectContext *context) {
    KeelVitals *vitals = target_vitals(context);
    for (size_t i = 0; vitals && i < effect->statuses.count; i++) {
        KeelGameplayTag status = effect->statuses.items[i];
        if (keel_gameplay_tag_is_valid(status) &&
            !keel_gameplay_tags_has_exact(&vitals->statuses, status)) {
            keel_array_add(&vitals->statuses, status);
        }
    }
    return vitals != NULL;
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool cure(const KeelCure *effect, const KeelEffectContext *context) {
    KeelVitals *vitals = target_vitals(context);
    if (!vitals) {
        return false;
    }
    for (size_t i = vitals->statuses.count; i-- > 0;) {
        if (keel_name_is_none(effect->status.name) ||
            keel_gameplay_tag_matches(vitals->statuses.items[i], effect->status)) {
            keel_array_remove(&vitals->statuses, i);
        }
    }
    return true;
}

static KeelPoint random_in_unit_disc(KeelRandom *random) {
    KeelPoint point = {0};
    do {
        point.x = keel_random_range(random, -1, 1);
        point.y = keel_random_range(random, -1, 1);
    } while (point.x * point.x + point.y * point.y >= 1);
    return point;
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool teleport(const KeelTeleport *effect, const KeelEffectContext *context) {
    const KeelWorld *world = keel_object_cast(context->target.object, KeelWorld);
    KeelPositionLayout layout = {
        .type = KEEL_TYPE(KeelPoint), .x = offsetof(KeelPoint, x), .y = offsetof(KeelPoint, y)};
    if (world && world->state &&
        !keel_position_layout(keel_world_position_type(world), &layout, context->error)) {
        return false;
    }
    void *position = keel_effect_edit_type(context, context->target, layout.type);
    if (!position) {
        return false;
    }
    KeelPoint point = keel_position_read(&layout, position);
    KeelPoint step = random_in_unit_disc(context->random);
    point.x += step.x * effect->radius;
    point.y += step.y * effect->radius;
    keel_position_write(&layout, position, point);
    return true;
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool level_up(const KeelLevelUp *effect, const KeelEffectContext *context) {
    KeelVitals *vitals = target_vitals(context);
    if (!vitals) {
        return false;
    }
    int64_t level = (int64_t)vitals->level + effect->levels;
    vitals->level = level < INT32_MAX ? (int32_t)level : INT32_MAX;
    return true;
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool run_sequence(const KeelEffectSequence *sequence, const KeelEffectContext *context) {
    KeelEffectContext aimed = *context;
    aimed.target = sequence->on_source ? context->source : context->target;
    return keel_item_effects_execute(&sequence->effects, &aimed);
}

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool run_random(const KeelRandomEffects *pool, const KeelEffectContext *context) {
    KeelItemEffects picks = {0};
    keel_array_append(&picks, pool->effects.items, pool->effects.count);
    size_t picked = 0;
    for (; (int64_t)picked < pool->count && picked < picks.count; picked++) {
        size_t pick = picked + keel_random_below(context->random, (uint32_t)(picks.count - picked));
        KeelItemEffect *effect = picks.items[pick];
        picks.items[pick] = picks.items[picked];
        picks.items[picked] = effect;
    }
    keel_array_resize(&picks, picked);
    bool ok = keel_item_effects_execute(&picks, context);
    keel_array_free(&picks);
    return ok;
}
