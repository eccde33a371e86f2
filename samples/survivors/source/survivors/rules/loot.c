// Things end and leave others behind. The hero picks up items, and uses them at once.
#include "rules.h"

#define PULLING_DISTANCE 42.0F
#define PULLING_SPEED 220.0F
#define TOUCHING_DISTANCE 8.0F

KEEL_PROCESSOR(phase = frame_end)
static void grow_old(KeelEntity entity, Lifetime *lifetime, const KeelFrame *frame,
                     KeelCommands *commands) {
    lifetime->age += frame->delta;
    if (lifetime->age >= lifetime->seconds) {
        keel_commands_destroy(commands, entity);
    }
}

KEEL_OBSERVER(remove = Remains)
static void leave_remains(const Remains *remains, const Body *body, KeelRandom *random,
                          KeelCommands *commands) {
    for (size_t i = 0; i < remains->drops.count; i++) {
        const Drop *drop = &remains->drops.items[i];
        if (drop->config && keel_random_chance(random, drop->chance)) {
            keel_commands_spawn(commands, drop->config, KEEL_VALUE(Body, .at = body->at));
        }
    }
}

KEEL_PROCESSOR(phase = post_physics)
static void fly_to_hero(KeelEntity entity, Pickup *pickup, Body *body, const Hero *hero,
                        KeelCommands *commands) {
    Vector to_hero = minus(hero->body.at, body->at);
    pickup->is_drawn |= length_of(to_hero) < PULLING_DISTANCE * hero->powers.pull;
    if (pickup->is_drawn) {
        body->velocity = resized(to_hero, PULLING_SPEED);
    }
    if (length_of(to_hero) < TOUCHING_DISTANCE && pickup->item) {
        keel_commands_send(commands, entity, Touch, pickup->item);
    }
}

KEEL_OBSERVER(event = Touch)
static void pick_up(KeelEntity entity, const Touch *touch, Hero *hero, KeelCommands *commands) {
    if (keel_inventory_add(&hero->inventory, touch->item, 1, NULL)) {
        keel_commands_destroy(commands, entity);
    }
}

// A subsystem ticks outside all processors, where an item's effects are free to do anything.
KEEL_FUNCTION(override = keel_world_subsystem_tick)
static void use_consumables(Hero *hero, const KeelFrame *frame) {
    KeelRandom random = keel_random_stream(keel_world_seed(keel_world_of(hero)), frame->number);
    KeelItemCommand use = {KEEL_ITEM_USE, .source = keel_item_actor(hero)};
    for (; use.slot < (int32_t)hero->inventory.stacks.count; use.slot++) {
        const KeelItemStack *stack = &hero->inventory.stacks.items[use.slot];
        int32_t count = keel_item_capability(stack->item, KeelConsumable) ? stack->count : 0;
        while (count > 0 && hero->vitals.health > 0 && keel_item_run(&use, &random, NULL)) {
            count--;
        }
    }
}

/// An effect of the game's own: it makes an entity where the hero stands.
KEEL_CLASS()
typedef struct Summon {
    KeelItemEffect base;
    KeelEntityConfig *config;
} Summon;

KEEL_FUNCTION(override = keel_item_effect_execute)
static bool summon_execute(const Summon *summon, const KeelEffectContext *context) {
    Vector at = keel_item_actor_get(context->target, Body)->at;
    keel_entity_spawn(keel_world_of(context->target.object), summon->config,
                      KEEL_VALUE(Body, .at = at));
    return true;
}
