#include "items/catalogue.h"

KEEL_STRUCT()
typedef struct Engraving {
    KeelString words;
} Engraving;

KEEL_CLASS()
typedef struct Chest {
    KeelObject base;
    KeelInventory inventory;
} Chest;

static KeelInventory *make_inventory(int32_t slots) {
    Chest *chest = keel_object_new(root, Chest);
    chest->inventory.slots = slots;
    return &chest->inventory;
}

static void add(KeelInventory *inventory, const char *id, int32_t count) {
    assert_true(keel_inventory_add(inventory, item(id), count, &error));
}

static int64_t count(const KeelInventory *inventory, const char *id) {
    return keel_inventory_count(inventory, item(id));
}

static const KeelRecipe *recipe_at(const char *station) {
    return keel_recipes_at(database, keel_name(station)).items[0];
}

static bool craft_at(KeelInventory *inventory, const char *station) {
    return keel_craft_start(inventory, recipe_at(station), keel_name(station), &error);
}

TEST(stacks_split_merge_and_move_into_a_nearly_full_inventory) {
    KeelInventory *from = make_inventory(3);
    KeelInventory *to = make_inventory(1);
    add(from, "oak", 30);
    add(to, "oak", 17);
    assert_true(keel_inventory_place(from, 0, 5, from, 2, &error));
    assert_refused(keel_inventory_place(from, 1, 6, from, 0, &error), "no room");
    assert_true(keel_inventory_place(from, 2, 5, from, 1, &error));
    assert_null(keel_inventory_at(from, 2));
    assert_refused(keel_inventory_move(from, 0, 4, to, &error), "no room for 4 oak");
    assert_true(keel_inventory_move(from, 0, 3, to, &error));
    assert_int_equal(count(from, "oak"), 27);
    assert_int_equal(count(to, "oak"), 20);
}

TEST(bad_operations_change_nothing) {
    KeelInventory *pack = make_inventory(2);
    add(pack, "oak", 3);
    assert_refused(keel_inventory_add(pack, NULL, 1, &error), "no such item");
    assert_refused(keel_inventory_add(pack, item("oak"), -1, &error), "at least 1");
    assert_refused(keel_inventory_add(pack, item("oak"), INT32_MAX, &error), "no room");
    assert_refused(keel_inventory_remove(pack, item("oak"), 4, &error), "are 3 oak");
    assert_refused(keel_inventory_remove_at(pack, -1, 1, &error), "nothing in slot");
    assert_refused(keel_inventory_place(pack, 0, 1, pack, 2, &error), "no slot 2");
    assert_refused(keel_inventory_equip(pack, 0, &error), "not Equippable");
    assert_refused(keel_craft_cancel(pack, 0, &error), "no craft");
    assert_int_equal(count(pack, "oak"), 3);
}

TEST(stacks_with_different_state_do_not_merge) {
    KeelInventory *pack = make_inventory(2);
    KeelItemStack engraved = {.item = item("ring"), .count = 1};
    engraved.state = keel_any(KEEL_VALUE(Engraving, keel_string_borrow("yours")));
    add(pack, "ring", 1);
    assert_true(keel_inventory_add_stack(pack, &engraved, &error));
    assert_true(keel_inventory_add_stack(pack, &engraved, &error));
    assert_int_equal(keel_inventory_at(pack, 1)->count, 2);
    assert_refused(keel_inventory_place(pack, 0, 1, pack, 1, &error), "no room");
    engraved.wear = 1;
    assert_refused(keel_inventory_add_stack(pack, &engraved, &error), "no room");
    keel_any_free(&engraved.state);

    assert_true(keel_inventory_equip(pack, 1, &error));
    const KeelItemStack *worn = keel_inventory_equipped(pack, keel_name("hand"));
    assert_string_equal(keel_any_get(&worn->state, Engraving)->words.chars, "yours");
}

TEST(a_bag_goes_neither_into_itself_nor_into_a_bag_inside_it) {
    KeelInventory *pack = make_inventory(0);
    add(pack, "bag", 2);
    KeelInventory *outer = keel_inventory_open(pack, 0);
    assert_refused(keel_inventory_move(pack, 0, 1, outer, &error), "inside itself");
    assert_true(keel_inventory_move(pack, 1, 1, outer, &error));
    KeelInventory *inner = keel_inventory_open(outer, 0);
    assert_refused(keel_inventory_move(pack, 0, 1, inner, &error), "inside itself");
    assert_refused(keel_inventory_place(pack, 0, 1, inner, 0, &error), "inside itself");
    assert_refused(keel_inventory_remove_at(pack, 0, 1, &error), "empty it first");
    assert_refused(keel_inventory_sell(pack, make_inventory(0), 0, 1, &error), "empty it first");
}

TEST(unequipping_takes_back_exactly_what_equipping_gave) {
    KeelInventory *pack = make_inventory(2);
    KeelName attack = keel_name("attack");
    add(pack, "sword_storm", 1);
    add(pack, "ring", 2);
    assert_true(keel_inventory_equip(pack, 0, &error));
    add(pack, "oak", 1);
    assert_refused(keel_inventory_equip(pack, 1, &error), "no room for 1 sword_storm");
    assert_int_equal(count(pack, "ring"), 2);
    assert_true(keel_inventory_modifier(pack, attack) == 7);

    assert_true(keel_inventory_remove(pack, item("ring"), 1, &error));
    assert_true(keel_inventory_equip(pack, 1, &error));
    assert_true(keel_inventory_modifier(pack, attack) == 0.1);
    assert_refused(keel_inventory_unequip(pack, keel_name("hand"), &error), "no room");
    assert_true(keel_inventory_remove(pack, item("oak"), 1, &error));
    assert_true(keel_inventory_unequip(pack, keel_name("hand"), &error));
    assert_true(keel_inventory_modifier(pack, attack) == 0);
}

TEST(a_trade_needs_the_capability_the_money_and_the_room) {
    KeelInventory *customer = make_inventory(1);
    KeelInventory *shop = make_inventory(0);
    add(shop, "sword_storm", 2);
    add(shop, "oak", 1);
    assert_refused(keel_inventory_buy(customer, shop, 0, 1, &error), "cost 100");
    customer->money = 250;
    assert_refused(keel_inventory_buy(customer, shop, 2, 1, &error), "not Buyable");
    assert_true(keel_inventory_buy(customer, shop, 0, 1, &error));
    assert_refused(keel_inventory_buy(customer, shop, 1, 1, &error), "no room");
    assert_true(keel_inventory_sell(customer, shop, 0, 1, &error));
    assert_int_equal(customer->money, 190);
    assert_int_equal(shop->money, 60);
    shop->money = INT64_MAX - 99;
    assert_refused(keel_inventory_buy(customer, shop, 0, 1, &error), "that much money");
}

TEST(any_wood_and_an_oak_are_met_by_an_oak_and_a_pine_in_either_order) {
    const char *woods[] = {"oak", "pine", "oak"};
    for (int first = 0; first < 2; first++) {
        KeelInventory *pack = make_inventory(2);
        add(pack, woods[first], 1);
        assert_false(craft_at(pack, "workbench"));
        add(pack, woods[first + 1], 1);
        assert_true(craft_at(pack, "workbench"));
        for (int frame = 1; frame <= 60; frame++) {
            assert_int_equal(keel_craft_advance(pack, 1.0 / 60), frame == 60);
        }
        assert_int_equal(count(pack, "sword_wood"), 1);
    }
}

// Hall's theorem: inputs can be met unless some set of them wants more than all that it accepts.
static bool satisfies_hall(const KeelInventory *pack, const KeelRecipe *recipe) {
    for (unsigned set = 1; set < 1U << recipe->inputs.count; set++) {
        int64_t spare = 0;
        unsigned accepted = 0;
        for (size_t i = 0; i < recipe->inputs.count; i++) {
            const KeelIngredient *input = &recipe->inputs.items[i];
            for (size_t j = 0; (set >> i & 1) && j < pack->stacks.count; j++) {
                accepted |= (unsigned)keel_ingredient_accepts(input, pack->stacks.items[j].item)
                            << j;
            }
            spare -= (set >> i & 1) ? input->count : 0;
        }
        for (size_t j = 0; j < pack->stacks.count; j++) {
            spare += (accepted >> j & 1) ? pack->stacks.items[j].count : 0;
        }
        if (spare < 0) {
            return false;
        }
    }
    return true;
}

TEST(matching_agrees_with_halls_theorem) {
    const char *ids[] = {"potion", "oak", "elixir", "pine"};
    const char *tags[] = {"Item", "Item.Wood", "Item.Drink", "Item.Wood.Hard", "Item.Wood.Soft"};
    KeelRandom random = keel_random_seed(1);
    size_t rounds = test_size(3000, 100000);
    size_t possible = 0;
    for (size_t round = 0; round < rounds; round++) {
        KeelInventory pack = {0};
        KeelRecipe recipe = {0};
        for (int i = 0; i < 5; i++) {
            add(&pack, ids[keel_random_below(&random, 4)], keel_random_int(&random, 1, 6));
            keel_array_add(&recipe.inputs,
                           (KeelIngredient){
                               .tag = keel_gameplay_tag_find(tags[keel_random_below(&random, 5)])});
            recipe.inputs.items[i].count = keel_random_int(&random, 1, 4);
        }
        bool expected = satisfies_hall(&pack, &recipe);
        assert_int_equal(keel_craft_start(&pack, &recipe, (KeelName){0}, NULL), expected);
        possible += expected;
        keel_value_destroy(KEEL_TYPE(KeelInventory), &pack);
        keel_array_free(&recipe.inputs);
    }
    assert_in_range(possible, rounds / 10, rounds * 9 / 10);
}

TEST(the_menu_has_the_stations_recipes_and_those_by_hand) {
    KeelInventory *pack = make_inventory(0);
    add(pack, "oak", 4);
    KeelRecipes here = keel_craft_list_possible(database, pack, keel_name("workbench"));
    KeelRecipes anywhere = keel_craft_list_possible(database, pack, (KeelName){0});
    assert_int_equal(here.count, 2);
    assert_int_equal(anywhere.count, 1);
    assert_ptr_equal(anywhere.items[0], recipe_at(""));
    assert_false(keel_craft_is_possible(pack, here.items[0], keel_name("mint")));
    assert_refused(keel_craft_start(pack, here.items[0], (KeelName){0}, &error), "workbench");
    keel_array_free(&here);
    keel_array_free(&anywhere);
}

TEST(a_second_craft_on_the_same_inputs_is_refused_and_cancelling_refunds) {
    KeelInventory *pack = make_inventory(2);
    add(pack, "oak", 1);
    add(pack, "pine", 3);
    assert_true(craft_at(pack, ""));
    assert_refused(craft_at(pack, ""), "4 more of any Item.Wood");
    add(pack, "ring", 1);
    assert_refused(keel_craft_cancel(pack, 0, &error), "no room");
    assert_true(keel_inventory_remove(pack, item("ring"), 1, &error));
    assert_true(keel_craft_cancel(pack, 0, &error));
    assert_int_equal(count(pack, "oak"), 1);
    assert_int_equal(count(pack, "pine"), 3);
}

TEST(a_huge_output_spans_stacks_after_eight_days_and_waits_for_room) {
    KeelInventory *pack = make_inventory(4499);
    add(pack, "308", 1);
    assert_true(craft_at(pack, "mint"));
    assert_int_equal(keel_craft_advance(pack, 691199), 0);
    assert_int_equal(keel_craft_advance(pack, 1.0 / 60), 0);
    assert_true(pack->crafts.items[0].seconds_left < 0.99);
    assert_int_equal(keel_craft_advance(pack, 1), 0);
    pack->slots++;
    assert_int_equal(keel_craft_advance(pack, 0), 1);
    assert_int_equal(count(pack, "null"), 90000);
    assert_int_equal(pack->stacks.count, 4500);
}

TEST(an_inventory_outlasts_a_save_and_a_snapshot) {
    KeelWorld *world = keel_world_create(root, NULL, NULL);
    KeelEntity hero = keel_entity_create(world, KEEL_VALUE(KeelInventory, .money = 70));
    KeelInventory *pack = keel_entity_get(world, hero, KeelInventory), expected;
    add(pack, "bag", 1);
    KeelItemStack engraved = {.item = item("ring"), .count = 1};
    engraved.state = keel_any(KEEL_VALUE(Engraving, keel_string_borrow("yours")));
    assert_true(keel_inventory_add_stack(keel_inventory_open(pack, 0), &engraved, &error));
    keel_any_free(&engraved.state);
    add(pack, "sword_storm", 1);
    assert_true(keel_inventory_equip(pack, 1, &error));
    const KeelType *type = KEEL_TYPE(KeelInventory);
    keel_value_copy(type, &expected, pack);

    KeelSnapshot *snapshot = keel_snapshot_take(world);
    const char *const names[] = {"pack.keel", "pack.json", "pack.xml", NULL};
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        const char *path = names[i] ? test_write(test_folder(), names[i], "") : NULL;
        assert_true(!path || keel_world_save(world, path, &error));
        keel_entity_destroy(world, hero);
        assert_true(path ? keel_world_load(world, path, &error)
                         : keel_snapshot_restore(snapshot, world, &error));
        assert_true(keel_value_equal(type, keel_entity_get(world, hero, KeelInventory), &expected));
    }
    keel_snapshot_free(snapshot);
    keel_value_destroy(type, &expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ITEMS_TEST(stacks_split_merge_and_move_into_a_nearly_full_inventory),
        ITEMS_TEST(bad_operations_change_nothing),
        ITEMS_TEST(stacks_with_different_state_do_not_merge),
        ITEMS_TEST(a_bag_goes_neither_into_itself_nor_into_a_bag_inside_it),
        ITEMS_TEST(unequipping_takes_back_exactly_what_equipping_gave),
        ITEMS_TEST(a_trade_needs_the_capability_the_money_and_the_room),
        ITEMS_TEST(any_wood_and_an_oak_are_met_by_an_oak_and_a_pine_in_either_order),
        ITEMS_TEST(matching_agrees_with_halls_theorem),
        ITEMS_TEST(the_menu_has_the_stations_recipes_and_those_by_hand),
        ITEMS_TEST(a_second_craft_on_the_same_inputs_is_refused_and_cancelling_refunds),
        ITEMS_TEST(a_huge_output_spans_stacks_after_eight_days_and_waits_for_room),
        ITEMS_TEST(an_inventory_outlasts_a_save_and_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
