#include "changes.h"
#include "stacks.h"

#include <items/capabilities.h>
#include <items/crafting.h>

// The effects that the action sets off in this capability; null if it has no part in the action.
static const KeelItemEffects *effects_for(KeelItemAction action,
                                          const KeelItemCapability *capability) {
    if (action == KEEL_ITEM_USE && keel_object_is(capability, KeelConsumable)) {
        return &((const KeelConsumable *)capability)->effects;
    }
    if (action == KEEL_ITEM_THROW && keel_object_is(capability, KeelThrowable)) {
        return &((const KeelThrowable *)capability)->effects;
    }
    if (action == KEEL_ITEM_HIT && keel_object_is(capability, KeelOnHit)) {
        return &((const KeelOnHit *)capability)->effects;
    }
    return NULL;
}

static bool set_off(KeelItemAction action, const KeelItemDefinition *item,
                    const KeelEffectContext *context) {
    for (size_t i = 0; i < item->capabilities.count; i++) {
        const KeelItemEffects *effects = effects_for(action, item->capabilities.items[i]);
        if (effects && !keel_item_effects_execute(effects, context)) {
            return false;
        }
    }
    return true;
}

static bool expend(const KeelItemCommand *command, KeelInventory *inventory,
                   const KeelEffectContext *context) {
    const KeelItemStack *stack = keel_stack_require(inventory, command->slot, 1, context->error);
    if (!stack) {
        return false;
    }
    const KeelItemDefinition *item = stack->item;
    bool is_use = command->action == KEEL_ITEM_USE;
    if (!keel_item_capability_type(item,
                                   is_use ? KEEL_TYPE(KeelConsumable) : KEEL_TYPE(KeelThrowable))) {
        return keel_fail(context->error, KEEL_ERROR_TYPE, "%s is not %s", keel_item_id(item),
                         is_use ? "Consumable" : "Throwable");
    }
    return keel_inventory_remove_at(inventory, command->slot, 1, context->error) &&
           set_off(command->action, item, context);
}

static bool hit(KeelName place, KeelInventory *inventory, const KeelEffectContext *context) {
    KeelItemStack *weapon = keel_inventory_equipped(inventory, place);
    if (!weapon) {
        return keel_fail(context->error, KEEL_ERROR_NOT_FOUND, "nothing is equipped in \"%s\"",
                         keel_name_chars(place));
    }
    const KeelItemDefinition *item = weapon->item;
    bool wears = keel_item_capability(item, KeelDurable);
    return (!wears || keel_item_stack_wear(weapon, 1, context->error)) &&
           set_off(KEEL_ITEM_HIT, item, context);
}

static bool use_container(const KeelItemCommand *command, KeelInventory *own, KeelError *error) {
    KeelInventory *inside = keel_inventory_open(own, command->other_slot);
    if (!inside) {
        return keel_fail(error, KEEL_ERROR_TYPE, "there is no Container in slot %d",
                         command->other_slot);
    }
    return command->action == KEEL_ITEM_PACK
               ? keel_inventory_move(own, command->slot, command->count, inside, error)
               : keel_inventory_move(inside, command->slot, command->count, own, error);
}

static bool exchange(const KeelItemCommand *command, KeelInventory *own,
                     const KeelEffectContext *context) {
    KeelInventory *other = keel_effect_edit(context, context->target, KeelInventory);
    if (!other) {
        return false;
    }
    switch (command->action) {
    case KEEL_ITEM_BUY:
        return keel_inventory_buy(own, other, command->slot, command->count, context->error);
    case KEEL_ITEM_SELL:
        return keel_inventory_sell(own, other, command->slot, command->count, context->error);
    case KEEL_ITEM_PLACE:
        return keel_inventory_place(own, command->slot, command->count, other, command->other_slot,
                                    context->error);
    default:
        return keel_inventory_move(own, command->slot, command->count, other, context->error);
    }
}

static bool operate(const KeelItemCommand *command, KeelInventory *own,
                    const KeelEffectContext *context) {
    KeelError *error = context->error;
    switch (command->action) {
    case KEEL_ITEM_USE:
    case KEEL_ITEM_THROW:
        return expend(command, own, context);
    case KEEL_ITEM_HIT:
        return hit(command->place, own, context);
    case KEEL_ITEM_ADD:
        return keel_inventory_add(own, command->item, command->count, error);
    case KEEL_ITEM_REMOVE:
        return keel_inventory_remove(own, command->item, command->count, error);
    case KEEL_ITEM_MOVE:
    case KEEL_ITEM_PLACE:
    case KEEL_ITEM_BUY:
    case KEEL_ITEM_SELL:
        return exchange(command, own, context);
    case KEEL_ITEM_PACK:
    case KEEL_ITEM_UNPACK:
        return use_container(command, own, error);
    case KEEL_ITEM_EQUIP:
        return keel_inventory_equip(own, command->slot, error);
    case KEEL_ITEM_UNEQUIP:
        return keel_inventory_unequip(own, command->place, error);
    case KEEL_ITEM_CRAFT:
        return keel_craft_start(own, &command->recipe, command->place, error);
    case KEEL_ITEM_CANCEL:
        return keel_craft_cancel(own, command->slot, error);
    case KEEL_ITEM_ADVANCE:
        keel_craft_advance(own, command->seconds);
        return true;
    default:
        return keel_fail(error, KEEL_ERROR_INVALID, "%d is no action", (int)command->action);
    }
}

bool keel_command_execute(const KeelItemCommand *command, KeelRandom *random,
                          KeelItemChanges *changes, KeelError *error) {
    bool has_target = !keel_item_actor_equal(command->target, (KeelItemActor){0});
    KeelEffectContext context = {.source = command->source,
                                 .target = has_target ? command->target : command->source,
                                 .random = random,
                                 .error = error,
                                 .changes = changes};
    if (command->action == KEEL_ITEM_EXECUTE) {
        return command->effect ? keel_item_effect_execute(command->effect, &context)
                               : keel_fail(error, KEEL_ERROR_INVALID, "the command has no effect");
    }
    KeelInventory *own = keel_effect_edit(&context, context.source, KeelInventory);
    return own && operate(command, own, &context);
}

bool keel_command_attempt(const KeelItemCommand *command, KeelRandom *random,
                          KeelItemChanges *changes, KeelError *error) {
    KeelRandom before = *random;
    if (error) {
        error->code = KEEL_OK;
    }
    if (keel_command_execute(command, random, changes, error)) {
        return true;
    }
    if (error && error->code == KEEL_OK) {
        keel_fail(error, KEEL_ERROR_INVALID, "an effect has failed, and given no cause");
    }
    *random = before;
    keel_changes_swap(changes);
    keel_changes_free(changes);
    return false;
}

bool keel_item_run(const KeelItemCommand *command, KeelRandom *random, KeelError *error) {
    KeelItemChanges changes = {0};
    bool ok = keel_command_attempt(command, random, &changes, error);
    keel_changes_free(&changes);
    return ok;
}
