#include "game.h"

#define FRAMES_A_SECOND 60

static KeelEngine *start_calm(void) {
    return calm(start(.headless = true));
}

static void give_order(KeelEngine *engine, Order order) {
    keel_game_instance_subsystem(keel_engine_game_instance(engine), Pilot)->wish.order = order;
    run(engine, 1);
}

TEST(two_shots_in_one_frame_both_hit_and_a_monster_dies_once) {
    KeelEngine *engine = start_calm();
    KeelWorld *world = keel_engine_world(engine);
    KeelEntity ogre = put(engine, "ogre", 100, 0), slime = put(engine, "slime", 100, 1);
    float health = keel_entity_get(world, ogre, Chaser)->health;
    float damage = keel_entity_get(world, put(engine, "spark", 100, 0), Shot)->damage;
    put(engine, "spark", 100, 0);
    run(engine, 1);
    assert_true(damage > 0);
    assert_true(keel_entity_get(world, ogre, Chaser)->health == health - 2 * damage);
    assert_false(keel_entity_alive(world, slime));
    assert_int_equal(hero_of(engine)->kills, 1);
    assert_int_equal(night_of(engine)->chasers, 1);
    keel_engine_destroy(engine);
}

TEST(pickups_fly_to_the_hero_and_do_what_their_items_say) {
    KeelEngine *engine = start_calm();
    Hero *hero = hero_of(engine);
    hero->vitals.health = 50;
    put(engine, "heart", 30, 0);
    put(engine, "gem", 0, 30);
    put(engine, "star", -30, 0);
    put(engine, "slime", 0, -120);
    KeelEntity far = put(engine, "heart", 300, 0);
    run(engine, 12);
    assert_true(hero->vitals.health == 75);
    assert_int_equal(hero->kills, 1);
    assert_true(hero->vitals.mana == 1);
    assert_true(keel_entity_alive(keel_engine_world(engine), far));
    keel_engine_destroy(engine);
}

TEST(a_level_offers_three_upgrades_that_have_ranks_left) {
    KeelEngine *engine = start_calm();
    Hero *hero = hero_of(engine);
    size_t choices = 0;
    for (;; choices++) {
        hero->vitals.mana = hero->vitals.max_mana;
        run(engine, 1);
        if (hero->offers.count == 0) {
            break;
        }
        assert_true(choices > 10 || hero->offers.count == 3);
        const char *id = keel_item_id(hero->offers.items[0]);
        int64_t rank = rank_of(engine, id);
        give_order(engine, ORDER_TAKE_FIRST);
        assert_int_equal(rank_of(engine, id), rank + 1);
    }
    assert_int_equal(choices, 7 + 5 + 6 + 4 + 5 + 5 + 4 + 3 + 3);
    assert_true(hero->powers.might == 2.25F);
    give_order(engine, ORDER_TAKE_THIRD); // With nothing on offer.
    keel_engine_destroy(engine);
}

TEST(a_crowd_bites_once_at_a_time_and_never_a_hero_who_dashes) {
    KeelEngine *engine = start_calm();
    put(engine, "slime", 1, 0);
    put(engine, "slime", 0, 1);
    run(engine, 5);
    assert_true(hero_of(engine)->vitals.health == 92);
    keel_engine_destroy(engine);

    engine = start_calm();
    put(engine, "slime", 6, 0);
    give_order(engine, ORDER_DASH);
    run(engine, 20);
    assert_true(hero_of(engine)->vitals.health == 100 && hero_of(engine)->body.at.x > 60);
    keel_engine_destroy(engine);
}

TEST(standing_still_loses_and_so_does_going_without_upgrades) {
    KeelEngine *engine = start(.headless = true);
    run(engine, 120 * FRAMES_A_SECOND);
    assert_int_equal(night_of(engine)->fate, FATE_LOST);
    keel_engine_destroy(engine);

    engine = start(.headless = true, SETTINGS("Pilot.bot=true"));
    hero_of(engine)->vitals.max_mana = 1e9;
    run(engine, 120 * FRAMES_A_SECOND);
    assert_int_equal(night_of(engine)->fate, FATE_LOST);
    keel_engine_destroy(engine);
}

TEST(the_bot_wins_and_takes_its_upgrades_to_the_second_night) {
    KeelEngine *engine = start(.headless = true, .seed = 1, SETTINGS("Pilot.bot=true"));
    run(engine, 121 * FRAMES_A_SECOND);
    assert_string_equal(keel_name_chars(keel_engine_level(engine)->base.id), "graveyard");
    assert_true(hero_of(engine)->vitals.level > 14); // The level's own kit is that of 14.
    if (test_size(false, true)) {
        run(engine, 181 * FRAMES_A_SECOND);
        assert_int_equal(night_of(engine)->fate, FATE_WON);
    }
    keel_engine_destroy(engine);
}

/// A second of the meadow, and then one of the graveyard with the whole horde.
static uint64_t play_two_short_nights(const char *pilot, const char *file, uint32_t threads) {
    KeelEngine *engine = start(.headless = true, .tasks.threads = threads, SETTINGS(pilot, file));
    night_of(engine)->seconds = 1;
    run(engine, FRAMES_A_SECOND + 5);
    Night *night = night_of(engine);
    assert_null(night->next);
    night->near = 0;
    keel_array_last(&night->waves).first_rate = 100000;
    run(engine, 15);
    assert_in_range(night->chasers, 19900, 20000);
    put(engine, "starburst", 200, 0);
    run(engine, 20);
    assert_true(hero_of(engine)->kills > 100);
    uint64_t hash = keel_world_hash(keel_engine_world(engine));
    keel_engine_destroy(engine);
    return hash;
}

TEST(a_recording_replays_to_the_same_hash_on_any_number_of_threads) {
    const char *path = test_format("%s/a game é.json", test_folder());
    uint64_t hash =
        play_two_short_nights("Pilot.bot=true", test_format("Pilot.record=%s", path), 2);
    const uint32_t threads[] = {1, 7};
    for (size_t i = 0; i < KEEL_COUNT(threads); i++) {
        const char *replay = test_format("Pilot.replay=%s", path);
        assert_int_equal(play_two_short_nights("Pilot.bot=false", replay, threads[i]), hash);
    }
}

static void assert_refused(const char *recording, const char *cause) {
    const char *path = test_write(test_folder(), "game.json", recording);
    KeelError error;
    KeelEngineDesc desc = {.project = SAMPLE,
                           .engine_plugins = PLUGINS,
                           .headless = true,
                           SETTINGS(test_format("Pilot.replay=%s", path))};
    KeelEngine *engine = keel_engine_create(&desc, &error);
    if (engine) {
        run(engine, 1);
        assert_non_null(keel_engine_failure(engine));
        error = *keel_engine_failure(engine);
    }
    assert_string_equal(error.file, path);
    assert_contains(error.cause, cause);
    keel_engine_destroy(engine);
}

TEST(a_recording_that_cannot_replay_is_refused) {
    assert_refused("{\"level\": \"meadow\", \"seed\": 7, \"frames\": 9}", "--seed 7");
    assert_refused("{\"level\": \"graveyard\", \"frames\": 9}", "--level graveyard");
    assert_refused("{\"turns\": [{\"controls\": {\"x\": 5}}]}", "5");
    assert_refused("{\"turn\": []}", "did you mean \"turns\"");
    assert_refused("{}", "lacks a level or frames");
    assert_refused("{\"frames\": 9}", "lacks a level or frames");
    assert_refused("{\"level\": \"medow\"}", "did you mean \"meadow\"");
    assert_refused("{\"frames\": 9, \"turns\": [{\"frame\": 5}, {\"frame\": 2}]}", "turn 2");
}

TEST(a_recording_with_nowhere_to_go_is_refused_before_the_game) {
    KeelError error;
    KeelEngineDesc desc = {.project = SAMPLE,
                           .engine_plugins = PLUGINS,
                           .headless = true,
                           SETTINGS(test_format("Pilot.record=%s/no/game.json", test_folder()))};
    assert_null(keel_engine_create(&desc, &error));
    assert_contains(error.cause, "a folder that does not exist");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_shots_in_one_frame_both_hit_and_a_monster_dies_once),
        cmocka_unit_test(pickups_fly_to_the_hero_and_do_what_their_items_say),
        cmocka_unit_test(a_level_offers_three_upgrades_that_have_ranks_left),
        cmocka_unit_test(a_crowd_bites_once_at_a_time_and_never_a_hero_who_dashes),
        cmocka_unit_test(standing_still_loses_and_so_does_going_without_upgrades),
        cmocka_unit_test(the_bot_wins_and_takes_its_upgrades_to_the_second_night),
        cmocka_unit_test(a_recording_replays_to_the_same_hash_on_any_number_of_threads),
        cmocka_unit_test(a_recording_that_cannot_replay_is_refused),
        cmocka_unit_test(a_recording_with_nowhere_to_go_is_refused_before_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
