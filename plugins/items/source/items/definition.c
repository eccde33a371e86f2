#include <items/recipe.h>

const void *keel_item_capability_type(const KeelItemDefinition *item, const KeelType *type) {
    for (size_t i = 0; item && i < item->capabilities.count; i++) {
        if (keel_object_is_type(item->capabilities.items[i], type)) {
            return item->capabilities.items[i];
        }
    }
    return NULL;
}

void *keel_item_add_capability_type(KeelItemDefinition *item, const KeelType *type) {
    KeelItemCapability *capability =
        keel_object_cast_checked(keel_object_new_or_panic(item, type), KeelItemCapability);
    keel_array_add(&item->capabilities, capability);
    return capability;
}

bool keel_ingredient_accepts(const KeelIngredient *ingredient, const KeelItemDefinition *item) {
    if (ingredient->item) {
        return ingredient->item == item;
    }
    return item && keel_gameplay_tags_has(&item->tags, ingredient->tag);
}
