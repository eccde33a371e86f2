#include "fixture.h"

KEEL_OBSERVER(manual, add = Health)
static void heal(Health *health, Journal *journal) {
    health->value += 1;
    journal->count++;
}

TEST(an_add_observer_runs_on_just_the_entities_that_gain_its_type) {
    KeelWorld *world = start_world("heal");
    KeelEntity born = keel_entity_create(world, KEEL_VALUE(Health, 10));
    KeelEntity given = keel_entity_create(world, KEEL_VALUE(Position, 0));
    keel_entity_add(world, given, Health);
    KeelEntity *batch = spawn_many(world, 5000, KEEL_VALUES(KEEL_VALUE(Health, 20)));

    keel_entity_add(world, born, Health);
    keel_entity_add(world, born, Dead);
    keel_world_step(world);
    assert_int_equal(keel_entity_get(world, born, Health)->value, 11);
    assert_int_equal(keel_entity_get(world, given, Health)->value, 101);
    assert_int_equal(keel_entity_get(world, batch[4999], Health)->value, 21);
    keel_entity_set(world, born, Health, 1);
    assert_int_equal(journal_of(world)->count, 5002);
}

KEEL_OBSERVER(manual, remove = Label)
static void read_label(const Label *label, KeelCause cause, Journal *journal) {
    keel_string_append_format(&journal->text, "%s%s ", label->text.chars,
                              cause == KEEL_CAUSE_WORLD_END ? " at the end" : "");
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void close_journal(Journal *journal) {
    keel_string_append_format(&journal->text, "closed with %zu",
                              keel_entity_count(keel_world_of(journal)));
}

static KeelEntity create_labelled(KeelWorld *world, const char *text) {
    return keel_entity_create(world, KEEL_VALUE(Label, keel_string_borrow(text)));
}

TEST(a_remove_observer_reads_the_data_and_entities_end_before_subsystems) {
    KeelWorld *world = start_world("read_label");
    keel_entity_remove(world, create_labelled(world, "removed"), Label);
    keel_entity_destroy(world, create_labelled(world, "destroyed"));
    create_labelled(world, "left");
    const Journal *journal = journal_of(world);
    end_world();
    assert_string_equal(journal->text.chars, "removed destroyed left at the end closed with 0");
}

KEEL_OBSERVER(manual, add = Dead, add = Asleep, remove = Asleep, with = Health, without = Position)
static void count_changes(Journal *journal) {
    journal->count++;
}

TEST(one_observer_watches_several_types_within_its_filters) {
    KeelWorld *world = start_world("count_changes");
    KeelValue dead = KEEL_DEFAULT_VALUE(Dead), health = KEEL_DEFAULT_VALUE(Health);
    keel_entity_create(world, dead);
    keel_entity_create(world, dead, health, KEEL_DEFAULT_VALUE(Position));
    assert_int_equal(journal_of(world)->count, 0);
    KeelEntity entity = keel_entity_create(world, dead, health, KEEL_DEFAULT_VALUE(Asleep));
    assert_int_equal(journal_of(world)->count, 1);
    keel_entity_remove(world, entity, Dead);
    keel_entity_remove(world, entity, Asleep);
    assert_int_equal(journal_of(world)->count, 2);
}

KEEL_OBSERVER(manual, add = Dead, after = mourn_c)
static void mourn_a(Journal *journal) {
    keel_string_append(&journal->text, "a");
}

KEEL_OBSERVER(manual, add = Dead)
static void mourn_c(Journal *journal) {
    keel_string_append(&journal->text, "c");
}

KEEL_OBSERVER(manual, add = Dead)
static void mourn_b(Journal *journal) {
    keel_string_append(&journal->text, "b");
}

TEST(observers_of_one_tag_run_by_their_options_and_then_by_name) {
    KeelWorld *world = start_world("mourn_c mourn_a mourn_b");
    keel_entity_create(world, KEEL_DEFAULT_VALUE(Dead));
    assert_string_equal(journal_text(world), "bca");
}

KEEL_OBSERVER(manual, remove = Health)
static void drop_loot(KeelEntity entity, const Health *health, KeelCommands *commands) {
    for (int i = 0; i < 100; i++) {
        keel_commands_create(commands, KEEL_VALUE(Position, .x = (float)health->value));
    }
    keel_commands_destroy(commands, entity);
}

TEST(a_remove_observer_may_create_entities_and_destroy_its_own) {
    KeelWorld *world = start_world("drop_loot");
    KeelEntity *entities = spawn_many(world, 3, KEEL_VALUES(KEEL_VALUE(Health, 4)));
    keel_entity_remove(world, entities[0], Health);
    assert_false(keel_entity_alive(world, entities[0]));
    keel_entity_destroy(world, entities[1]);
    assert_int_equal(keel_entity_count(world), 201);
    assert_true(keel_entity_get(world, ((KeelEntity){50, 1}), Position)->x == 4);
}

KEEL_OBSERVER(manual, add = Health)
static void split(const Health *health, KeelCommands *commands) {
    if (health->value != 0) {
        keel_commands_create(commands, KEEL_VALUE(Health, health->value - 1));
    }
}

TEST(what_observers_set_off_is_drained_and_an_endless_chain_names_the_observer) {
    KeelWorld *world = start_world("split");
    keel_entity_create(world, KEEL_VALUE(Health, 128));
    assert_int_equal(keel_entity_count(world), 129);
    assert_panics("observer 'test.split' is still issuing commands after 128 rounds",
                  keel_entity_create(world, KEEL_VALUE(Health, -1)));
}

KEEL_OBSERVER(manual, add = Asleep)
static void roll_a_dream(Health *health, KeelRandom *random) {
    health->value = (int32_t)keel_random_uint32(random);
}

TEST(an_observer_called_twice_in_a_frame_gets_new_random_numbers) {
    KeelWorld *world = start_world("roll_a_dream");
    KeelEntity entity =
        keel_entity_create(world, KEEL_VALUE(Health, 0), KEEL_DEFAULT_VALUE(Asleep));
    int32_t first = keel_entity_get(world, entity, Health)->value;
    keel_entity_remove(world, entity, Asleep);
    keel_entity_add(world, entity, Asleep);
    assert_int_not_equal(keel_entity_get(world, entity, Health)->value, first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_add_observer_runs_on_just_the_entities_that_gain_its_type),
        cmocka_unit_test(a_remove_observer_reads_the_data_and_entities_end_before_subsystems),
        cmocka_unit_test(one_observer_watches_several_types_within_its_filters),
        cmocka_unit_test(observers_of_one_tag_run_by_their_options_and_then_by_name),
        cmocka_unit_test(a_remove_observer_may_create_entities_and_destroy_its_own),
        cmocka_unit_test(what_observers_set_off_is_drained_and_an_endless_chain_names_the_observer),
        cmocka_unit_test(an_observer_called_twice_in_a_frame_gets_new_random_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, end_fixture);
}
