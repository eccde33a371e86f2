// The inspector knows no capability and no effect, not even this game's own.
#include "client.h"

#include <items.h>

KEEL_CLASS()
typedef struct Haunted {
    KeelItemCapability base;
    KEEL_PROPERTY(instanced)
    KeelItemEffects at_midnight;
} Haunted;

static int start(void **state) {
    (void)state;
    client_start_with(test_read(KEEL_SOURCE, "samples/items/content/swords.json"),
                      (KeelEngineDesc){0});
    return 0;
}

static const char *const CLICKS[] = {
    "{'op': 'insert', 'path': ['capabilities', 0], 'value': {'$type': 'Haunted'}}",
    "{'op': 'insert', 'path': ['capabilities', 0, 'at_midnight', 0],"
    " 'value': {'$type': 'KeelRandomEffects', 'effects': [{'$type': 'KeelRestoreAll'}]}}",
    "{'op': 'insert', 'path': ['capabilities', 0, 'at_midnight', 0, 'effects', 1],"
    " 'value': {'$type': 'KeelTeleport'}}",
    "{'op': 'insert', 'path': ['capabilities', 0, 'at_midnight', 0, 'effects', 2],"
    " 'value': {'$type': 'KeelLevelUp'}}",
    "{'op': 'set', 'path': ['capabilities', 0, 'at_midnight', 0, 'effects', 1, 'radius'], 'value': "
    "200}",
    "{'op': 'move', 'path': ['capabilities', 0, 'at_midnight', 0, 'effects', 1], 'to': 2}",
    "{'op': 'remove', 'path': ['capabilities', 0, 'at_midnight', 0, 'effects', 0]}",
};

static void click_through(const char *route, const char *subject) {
    for (size_t i = 0; i < KEEL_COUNT(CLICKS); i++) {
        post(route, test_format("{%s, 'edits': [%s]}", subject, CLICKS[i]));
    }
}

static void assert_is_the_haunted_item(const char *id) {
    KeelItemList haunted = keel_items_with(keel_item_database(client.engine), Haunted);
    assert_int_equal(haunted.count, 1);
    assert_string_equal(keel_item_id(haunted.items[0]), id);
    const Haunted *capability = keel_item_capability(haunted.items[0], Haunted);
    const KeelRandomEffects *random =
        keel_object_cast_checked(capability->at_midnight.items[0], KeelRandomEffects);
    assert_int_equal(random->effects.count, 2);
    assert_true(keel_object_is(random->effects.items[0], KeelLevelUp));
    assert_true(keel_object_cast_checked(random->effects.items[1], KeelTeleport)->radius == 200);
}

TEST(a_live_item_is_edited_at_depth_and_the_database_follows) {
    click_through("edit", "'target': 'asset:KeelItemDefinition:oak'");
    keel_engine_collect(client.engine);
    assert_is_the_haunted_item("oak");
    for (size_t i = 0; i < KEEL_COUNT(CLICKS); i++) {
        post("undo", "{}");
    }
    assert_int_equal(keel_items_with(keel_item_database(client.engine), Haunted).count, 0);
}

TEST(an_item_is_built_from_nothing_and_saved) {
    post("content/create", "{'file': 'new.json', 'type': 'KeelItemDefinition', 'id': 'scroll'}");
    click_through("content/edit", "'file': 'new.json', 'index': 0");
    post("content/save", "{}");
    assert_is_the_haunted_item("scroll");
    assert_string_equal(test_read(client.folder, "content/new.json"),
                        quoted("[\n"
                               "  {'$type': 'ItemDefinition', 'id': 'scroll', 'capabilities': [\n"
                               "    {'$type': 'Haunted', 'at_midnight': [\n"
                               "      {'$type': 'RandomEffects', 'effects': [\n"
                               "        {'$type': 'LevelUp'},\n"
                               "        {'$type': 'Teleport', 'radius': 200}]}]}]}\n"
                               "]\n"));
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, start, client_stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_live_item_is_edited_at_depth_and_the_database_follows),
        CASE(an_item_is_built_from_nothing_and_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
