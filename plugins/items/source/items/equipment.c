#include "stacks.h"

#include <items/capabilities.h>

static KeelEquipmentSlot *find_place(const KeelInventory *inventory, KeelName name) {
    for (size_t i = 0; i < inventory->equipment.count; i++) {
        if (keel_name_equal(inventory->equipment.items[i].name, name)) {
            return &inventory->equipment.items[i];
        }
    }
    return NULL;
}

KeelItemStack *keel_inventory_equipped(const KeelInventory *inventory, KeelName place) {
    KeelEquipmentSlot *found = find_place(inventory, place);
    return found && found->stack.item ? &found->stack : NULL;
}

bool keel_inventory_equip(KeelInventory *inventory, int32_t slot, KeelError *error) {
    KeelItemStack *stack = keel_stack_require(inventory, slot, 1, error);
    if (!stack) {
        return false;
    }
    const KeelEquippable *equippable = keel_item_capability(stack->item, KeelEquippable);
    if (!equippable) {
        return keel_fail(error, KEEL_ERROR_TYPE, "%s is not Equippable", keel_item_id(stack->item));
    }
    // It leaves first, since the former item may need the room that it had.
    KeelItemStack one = keel_stack_split(stack, 1);
    if (keel_inventory_equipped(inventory, equippable->slot) &&
        !keel_inventory_unequip(inventory, equippable->slot, error)) {
        if (stack->item) {
            stack->count++;
            keel_stack_spend(&one, 1);
        } else {
            *stack = one;
        }
        return false;
    }
    KeelEquipmentSlot *place = find_place(inventory, equippable->slot);
    place = place ? place : keel_array_add_zeroed(&inventory->equipment);
    keel_value_destroy(KEEL_TYPE(KeelItemStack), &place->stack);
    *place = (KeelEquipmentSlot){equippable->slot, one};
    return true;
}

bool keel_inventory_unequip(KeelInventory *inventory, KeelName place, KeelError *error) {
    KeelItemStack *stack = keel_inventory_equipped(inventory, place);
    if (!stack) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND, "nothing is equipped in \"%s\"",
                         keel_name_chars(place));
    }
    if (!keel_stacks_fit(inventory, stack, 1, error)) {
        return false;
    }
    keel_stack_put(inventory, keel_stack_split(stack, stack->count));
    return true;
}

static double modifier_of(const KeelEquipmentSlot *place, KeelName attribute) {
    const KeelItemDefinition *item = place->stack.item;
    double sum = 0;
    for (size_t i = 0; item && i < item->capabilities.count; i++) {
        const KeelEquippable *equippable =
            keel_object_cast(item->capabilities.items[i], KeelEquippable);
        if (!equippable || !keel_name_equal(equippable->slot, place->name)) {
            continue;
        }
        for (size_t j = 0; j < equippable->modifiers.count; j++) {
            const KeelAttributeModifier *modifier = &equippable->modifiers.items[j];
            sum += keel_name_equal(modifier->attribute, attribute) ? modifier->amount : 0;
        }
    }
    return sum;
}

double keel_inventory_modifier(const KeelInventory *inventory, KeelName attribute) {
    double sum = 0;
    for (size_t i = 0; inventory && i < inventory->equipment.count; i++) {
        sum += modifier_of(&inventory->equipment.items[i], attribute);
    }
    return sum;
}
