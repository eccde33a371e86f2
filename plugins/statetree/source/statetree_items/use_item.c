#include "statetree_items.h"

#include <keel/core/hash.h>
#include <keel/mass/entity.h>

static KeelGameplayTag outcome_tag(bool succeeded) {
    KeelGameplayTag tag = {0};
    keel_gameplay_tag_register(succeeded ? KEEL_TREE_ITEM_USED : KEEL_TREE_ITEM_REFUSED, &tag,
                               NULL);
    return tag;
}

KEEL_FUNCTION(override = keel_tree_node_link)
static bool check_choice(const KeelTreeUseItem *use, KeelTreeLinker *linker) {
    const KeelItemDefinition *item = use->data.item;
    bool names_item = item || keel_tree_link_source(linker, "item");
    if (names_item != keel_name_is_none(use->tag.name)) {
        return keel_tree_link_refuse(linker, "", "it needs either an \"item\" or a \"tag\"");
    }
    return !item || keel_item_capability(item, KeelConsumable) ||
           keel_tree_link_refuse(linker, "item", "\"%s\" is not Consumable", keel_item_id(item));
}

static KeelItemDefinition *choose(const KeelTreeUseItem *use, const KeelTreeContext *context) {
    const KeelItemDefinition *wanted = keel_tree_data(context, KeelTreeUseItemData)->item;
    const KeelItemStacks *stacks = &keel_tree_read(context, KeelInventory)->stacks;
    for (size_t i = 0; i < stacks->count; i++) {
        KeelItemDefinition *item = stacks->items[i].item;
        if (keel_item_capability(item, KeelConsumable) &&
            (item == wanted || keel_gameplay_tags_has(&item->tags, use->tag))) {
            return item;
        }
    }
    return NULL;
}

static bool consume(KeelItemActor actor, const KeelInventory *inventory,
                    const KeelItemDefinition *item, KeelRandom *random) {
    KeelItemCommand command = {.action = KEEL_ITEM_USE,
                               .source = actor,
                               .slot = inventory ? keel_inventory_find(inventory, item) : -1};
    return keel_item_run(&command, random, NULL);
}

/// Effects may change anything, so they cannot run inside the processor.
static void consume_later(KeelWorld *world, KeelEntity entity, void *item) {
    const KeelInventory *inventory = keel_entity_get(world, entity, KeelInventory);
    uint64_t key = keel_hash_mix(keel_world_seed(world), keel_world_frame(world)->number);
    key = keel_hash_mix(key, keel_name_hash(((const KeelAsset *)item)->id));
    KeelRandom random = keel_random_stream(key, (uint64_t)entity.generation << 32 | entity.index);
    bool used = consume(keel_item_actor_entity(world, entity), inventory, item, &random);
    keel_tree_send(world, entity, &(KeelTreeEvent){.tag = outcome_tag(used)});
    if (used) {
        keel_commands_send(keel_world_commands(world), entity, KeelTreeItemUsed, item);
    }
}

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus start_using(const KeelTreeUseItem *use, KeelTreeContext *context) {
    KeelItemDefinition *item = choose(use, context);
    if (item && !context->object) {
        keel_commands_call(context->commands, context->entity, consume_later, item);
        return KEEL_TREE_RUNNING;
    }
    return item && consume(keel_item_actor(context->object), keel_tree_read(context, KeelInventory),
                           item, keel_tree_random(context))
               ? KEEL_TREE_SUCCEEDED
               : KEEL_TREE_FAILED;
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus hear_outcome(const KeelTreeUseItem *use, KeelTreeContext *context) {
    (void)use;
    return keel_tree_has_event(context, outcome_tag(false))  ? KEEL_TREE_FAILED
           : keel_tree_has_event(context, outcome_tag(true)) ? KEEL_TREE_SUCCEEDED
                                                             : KEEL_TREE_RUNNING;
}
