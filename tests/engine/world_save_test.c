#include "mass/colony.h"
#include "support/program.h"

#include <keel/core/platform/file.h>

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const paths[] = {"colony.keel", "colony.json", "colony.xml"};
static KeelError error;

static KeelWorld *found(size_t ants, size_t frames) {
    KeelWorld *world = colony_world();
    colony_found(world, ants);
    colony_run(world, frames);
    return world;
}

static KeelString save(KeelWorld *world, const char *path) {
    KeelString bytes = {0};
    assert_true(keel_world_save_with(world, &(KeelSaveDesc){path, .bytes = &bytes}, &error));
    return bytes;
}

static void load_with(KeelWorld *world, KeelLoadDesc desc) {
    if (!keel_world_load_with(world, &desc, &error)) {
        fail_msg("%s:%u: %s", error.file, error.line, error.cause);
    }
}

static void load(KeelWorld *world, const KeelString *bytes) {
    load_with(world, (KeelLoadDesc){.bytes = bytes});
}

static void edit(KeelString *text, const char *part, const char *replacement) {
    if (keel_string_replace(text, part, replacement) == 0) {
        fail_msg("the save has no %s", part);
    }
}

TEST(a_world_goes_on_from_a_save_in_any_format_as_if_it_had_never_stopped) {
    uint64_t hashes[5];
    KeelWorld *whole = found(800, 0), *world = found(800, 0);
    for (size_t i = 0; i < KEEL_COUNT(hashes); i++) {
        hashes[i] = colony_run(whole, 17);
    }
    for (size_t i = 0; i < KEEL_COUNT(hashes); i++) {
        assert_int_equal(colony_run(world, 17), hashes[i]);
        KeelString bytes = save(world, paths[i % 3]);
        colony_end(world);
        // Into a new world, or into one with a past of its own.
        world = i % 2 ? found(50, 30) : colony_world();
        load(world, &bytes);
        KeelString again = save(world, paths[i % 3]);
        assert_true(keel_string_equal(&again, &bytes));
        keel_string_free(&again);
        keel_string_free(&bytes);
    }
    assert_int_equal(colony_run(world, 50), colony_run(whole, 50));
    colony_end(world);
    colony_end(whole);
}

TEST(an_uncompressed_save_is_written_over_the_last) {
    KeelWorld *source = found(200, 16), *world = colony_world();
    KeelString bytes = {0};
    const KeelSaveDesc desc = {.bytes = &bytes, .uncompressed = true};
    assert_true(keel_world_save_with(source, &desc, &error));
    keel_string_reserve(&bytes, 2 * bytes.length);
    const char *memory = bytes.chars;
    uint64_t hash = colony_run(source, 1);
    assert_true(keel_world_save_with(source, &desc, &error));
    assert_ptr_equal(bytes.chars, memory);
    load(world, &bytes);
    keel_string_free(&bytes);
    assert_int_equal(keel_world_hash(world), hash);
    colony_end(source);
    colony_end(world);
}

TEST(a_load_runs_no_add_observer_and_load_observers_see_final_references) {
    KeelWorld *source = found(2, 0), *world = colony_world();
    KeelEntity first = {0, 1}, second = {1, 1};
    keel_entity_get(source, first, Ant)->rival = second;
    keel_entity_get(source, second, Ant)->mood = 4200;
    KeelString bytes = save(source, NULL);
    load(world, &bytes);
    const Colony *colony = colony_of(world);
    assert_int_equal(keel_entity_get(world, second, Ant)->mood, 4200);
    assert_int_equal(keel_entity_get(world, first, Ant)->rival_mood, 4200);
    assert_int_equal(colony->added, 0);
    assert_int_equal(colony->loaded, 2);
    assert_int_equal(colony->post_loads, 1);
    assert_int_equal(colony->pile->loads, 1);
    assert_ptr_equal(keel_entity_get(world, first, Ant)->crumb, colony->pile);
    assert_ptr_equal(keel_object_outer(colony->pile), colony);
    keel_string_free(&bytes);
    colony_end(source);
    colony_end(world);
}

TEST(a_merge_remaps_the_living_and_clears_the_dead) {
    KeelWorld *source = found(4, 0), *world = found(6, 0);
    const KeelEntity saved[] = {{0, 1}, {1, 1}, {2, 1}, {3, 1}};
    keel_entity_get(source, saved[0], Ant)->rival = saved[1];
    keel_entity_get(source, saved[1], Ant)->rival = saved[3];
    keel_entity_get(source, saved[1], Ant)->mood = 5000;
    keel_entity_set_parent(source, saved[2], saved[1], NULL);
    keel_entity_signal(source, saved[1], keel_name("Wake"), 0.01);
    keel_entity_destroy(source, saved[3]);
    keel_entity_destroy(world, (KeelEntity){4, 1});
    colony_of(world)->history = 77;
    KeelString bytes = save(source, "part.json");
    KeelEntities merged = {0};
    load_with(world, (KeelLoadDesc){.bytes = &bytes, .merge = true, .merged = &merged});

    assert_int_equal(keel_entity_count(world), 5 + 3);
    assert_int_equal(merged.count, 3);
    KeelEntity hunter = merged.items[0], prey = merged.items[1];
    assert_true(keel_entity_equal(hunter, (KeelEntity){4, 2}));
    assert_true(keel_entity_equal(keel_entity_get(world, hunter, Ant)->rival, prey));
    assert_true(keel_entity_equal(keel_entity_get(world, prey, Ant)->rival, KEEL_NO_ENTITY));
    assert_true(keel_entity_equal(keel_entity_children(world, prey).items[0], merged.items[2]));
    assert_int_equal(keel_entity_get(world, hunter, Ant)->rival_mood, 5000);
    assert_int_equal(colony_of(world)->history, 77);
    assert_int_equal(colony_of(world)->added, 6);
    assert_int_equal(colony_of(world)->loaded, 3);
    colony_run(world, 2);
    assert_int_equal(keel_entity_get(world, prey, Ant)->mood, 5100);
    keel_array_free(&merged);
    keel_string_free(&bytes);
    colony_end(source);
    colony_end(world);
}

TEST(chunks_with_more_rows_than_fit_are_merged_whole) {
    KeelWorld *source = found(900, 16), *world = colony_world();
    KeelString bytes = save(source, NULL);
    load_with(world, (KeelLoadDesc){.bytes = &bytes, .merge = true});
    load_with(world, (KeelLoadDesc){.bytes = &bytes, .merge = true});
    KeelQuery *armed = keel_query(world, KEEL_WITH(Armour), KEEL_WITH(Trail), KEEL_WITH(Caste));
    assert_int_equal(keel_query_count(armed), 2 * keel_entity_count(source));
    keel_string_free(&bytes);
    colony_end(source);
    colony_end(world);
}

/// Renaming its types in the text makes a save that names what this game does not have.
static void rename_plugin(KeelString *text, bool away) {
    const char *const names[][2] = {{"Armour", "Xrmour"},   {"Resting", "Xesting"},
                                    {"Caste", "Xaste"},     {"Trail", "Xrail"},
                                    {"Foreman", "Xoreman"}, {"Colony", "Xolony"}};
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        edit(text, names[i][!away], names[i][away]);
    }
}

TEST(what_an_absent_plugin_saved_is_there_again_when_it_returns) {
    KeelWorld *source = found(60, 30), *without = colony_world(), *world = colony_world();
    keel_entity_get(source, ((KeelEntity){1, 1}), Armour)->plates[3] = 9;
    KeelString bytes = save(source, "a.json");
    rename_plugin(&bytes, true);
    KeelChanges report = {0};
    load_with(without, (KeelLoadDesc){.bytes = &bytes, .report = &report});
    size_t kept = 0;
    for (size_t i = 0; i < report.count; i++) {
        kept += report.items[i].kind == KEEL_CHANGE_KEPT;
    }
    assert_true(kept >= 6);
    assert_false(keel_entity_has(without, ((KeelEntity){1, 1}), Armour));
    keel_entity_remove(without, ((KeelEntity){1, 1}), Spot);
    keel_entity_remove(source, ((KeelEntity){1, 1}), Spot);
    keel_heap_collect(without, NULL);

    keel_string_free(&bytes);
    bytes = save(without, "b.json");
    edit(&bytes, "Colony", "Unused"); // The plugin's subsystem takes its name.
    rename_plugin(&bytes, false);
    load(world, &bytes);
    KeelDifference difference;
    if (keel_world_diff(source, world, &difference)) {
        fail_msg("%s", difference.text);
    }
    keel_changes_free(&report);
    keel_string_free(&bytes);
    colony_end(source);
    colony_end(without);
    colony_end(world);
}

KEEL_STRUCT(fragment)
typedef struct Shell {
    int32_t plates[40];
} Shell;

// Such a save comes of a plugin that is loaded while its kept fragments are there.
TEST(a_fragment_that_is_both_kept_and_live_loads_as_the_live_one) {
    KeelWorld *world = colony_world();
    KeelEntity entity = keel_entity_create(world, KEEL_VALUE(Armour, {1}), KEEL_VALUE(Shell, {2}));
    KeelString bytes = save(world, "a.json");
    edit(&bytes, "Armour", "Shell_kept_0123456789abcdef");
    KeelChanges report = {0};
    load_with(world, (KeelLoadDesc){.bytes = &bytes, .report = &report});
    assert_int_equal(keel_entity_get(world, entity, Shell)->plates[0], 2);
    assert_int_equal(report.items[0].kind, KEEL_CHANGE_DROPPED);
    keel_changes_free(&report);
    keel_string_free(&bytes);
    colony_end(world);
}

KEEL_STRUCT(fragment)
typedef struct OwnFlag {
    KeelString colour;
} OwnFlag;

KEEL_STRUCT(chunk_fragment)
typedef struct ChunkFlag {
    KeelString colour;
} ChunkFlag;

KEEL_STRUCT(shared_fragment)
typedef struct SharedFlag {
    KeelString colour;
} SharedFlag;

KEEL_STRUCT(tag)
typedef struct NoFlag NoFlag;

static const char *colour_of(KeelWorld *world, KeelEntity entity, const KeelType *flag) {
    return keel_string_chars(keel_entity_get_type(world, entity, flag));
}

static KeelWorld *raise_flags(const KeelType *flag, uint32_t count) {
    KeelWorld *world = colony_world();
    for (uint32_t i = 0; i < count; i++) {
        KeelString colour = keel_string_borrow(i % 3 ? "red" : "blue");
        keel_entity_create(world, (KeelValue){flag, flag->size ? &colour : NULL},
                           KEEL_VALUE(Shell, {(int32_t)i}), KEEL_VALUE(Nest, i % 2));
    }
    return world;
}

TEST(each_entity_keeps_its_value_when_a_fragment_becomes_another_kind) {
    const KeelType *flags[] = {KEEL_TYPE(OwnFlag), KEEL_TYPE(ChunkFlag), KEEL_TYPE(SharedFlag),
                               KEEL_TYPE(NoFlag)};
    const uint32_t count = 700;
    for (size_t pair = 0; pair < KEEL_COUNT(flags) * KEEL_COUNT(flags); pair++) {
        const KeelType *was = flags[pair / KEEL_COUNT(flags)],
                       *is = flags[pair % KEEL_COUNT(flags)];
        KeelWorld *source = raise_flags(was, count), *world = colony_world();
        KeelString bytes = save(source, "a.json");
        edit(&bytes, was->name, is->name);
        KeelChanges report = {0};
        load_with(world, (KeelLoadDesc){.bytes = &bytes, .report = &report});
        assert_int_equal(report.count > 0, was != is);
        keel_string_free(&bytes);
        bytes = save(world, NULL);
        load(world, &bytes);
        for (KeelEntity entity = {0, 1}; entity.index < count; entity.index++) {
            assert_true(keel_entity_has_type(world, entity, is));
            assert_int_equal(keel_entity_get((const KeelWorld *)world, entity, Shell)->plates[0],
                             entity.index);
            assert_int_equal(keel_entity_get((const KeelWorld *)world, entity, Nest)->food,
                             entity.index % 2);
            if (is->size > 0) {
                assert_string_equal(colour_of(world, entity, is),
                                    was->size > 0 ? colour_of(source, entity, was) : "");
            }
        }
        keel_changes_free(&report);
        keel_string_free(&bytes);
        colony_end(source);
        colony_end(world);
    }
}

static void assert_refused(KeelWorld *world, const KeelString *before, const KeelString *bytes) {
    error = (KeelError){0};
    int32_t left = colony_of(world)->left;
    assert_false(
        keel_world_load_with(world, &(KeelLoadDesc){"bad", bytes, .merge = false}, &error));
    assert_string_equal(error.file, "bad");
    assert_true(strlen(error.cause) > 0);
    assert_int_equal(colony_of(world)->left, left);
    KeelString after = save(world, NULL);
    assert_true(keel_string_equal(&after, before));
    keel_string_free(&after);
}

TEST(a_save_that_is_cut_off_or_has_a_flipped_bit_leaves_the_world_unchanged) {
    KeelWorld *source = found(3, 1), *world = found(2, 0);
    KeelString before = save(world, NULL);
    for (size_t format = 0; format < KEEL_COUNT(paths); format++) {
        KeelString bytes = save(source, paths[format]);
        if (format > 0) {
            keel_string_trim(&bytes);
        }
        for (size_t i = 0; i < bytes.length; i += format == 0 ? 1 : test_size(41, 1)) {
            assert_refused(world, &before, &(KeelString){bytes.chars, i, 0});
        }
        for (size_t i = 0; format == 0 && i < bytes.length; i++) {
            bytes.chars[i] = (char)(bytes.chars[i] ^ 1 << i % 8);
            assert_refused(world, &before, &bytes);
            bytes.chars[i] = (char)(bytes.chars[i] ^ 1 << i % 8);
        }
        keel_string_free(&bytes);
    }
    keel_string_free(&before);
    colony_end(source);
    colony_end(world);
}

TEST(a_save_that_contradicts_itself_is_refused_with_the_cause) {
    static const char *const cases[][3] = {
        {"\"slot_count\": 4", "\"slot_count\": 2", "cannot be in a world of 2 slots"},
        {"\"slot_count\": 4", "\"slot_count\": 2000000000", "only 4 handles are listed"},
        {"\"rows\": 2", "\"rows\": 3", "its chunks call for"},
        {"\"rows\": 2", "\"rows\": 0", "from 1 to 2048"},
        {"\"members\": [", "\"members\": [1, ", "its archetype has 5"},
        {"\"name\": \"chunk_fragment\"", "\"name\": \"fragment\"", "values of Trail"},
        {"Trail", "Hatching", "no fragment or tag now"},
        {"\"name\": \"chunks\"", "\"name\": \"lumps\"", "belongs to no section"},
        {"\"name\": \"entities\"", "\"name\": \"others\"", "must be followed by"},
        {"\"name\": \"world\"", "\"name\": \"globe\"", "no saved game"},
        {"\"name\": \"shared\"", "\"name\": \"spared\"", "shared values, but has 0"},
        {"\"kinds\": [", "\"kinds\": [], \"unknown\": [", "grid's entries are damaged"},
        {"\"1:1\"", "\"0:1\"", "entity 0 is listed twice"},
        {"{\n  \"format", "PK", "no file that Keel saved"},
        {"\"version\": 1", "\"version\": 2", "version"},
    };
    KeelWorld *source = found(3, 1), *world = found(2, 0);
    KeelString before = save(world, NULL);
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        KeelString bytes = save(source, "a.json");
        edit(&bytes, cases[i][0], cases[i][1]);
        assert_refused(world, &before, &bytes);
        assert_contains(error.cause, cases[i][2]);
        keel_string_free(&bytes);
    }
    keel_string_free(&before);
    colony_end(source);
    colony_end(world);
}

TEST(entities_past_the_memory_budget_are_refused) {
    KeelWorld *source = colony_world(), *world = found(2, 0);
    keel_entity_spawn_many(source, NULL, KEEL_VALUES(KEEL_DEFAULT_VALUE(Armour)), 10000, NULL);
    KeelString before = save(world, NULL), bytes = save(source, NULL);
    size_t budget = keel_memory_budget();
    keel_memory_set_budget(10000 * sizeof(Armour) * 3 / 2);
    assert_refused(world, &before, &bytes);
    keel_memory_set_budget(budget);
    assert_contains(error.cause, "memory budget");
    keel_string_free(&bytes);
    keel_string_free(&before);
    colony_end(source);
    colony_end(world);
}

/// Saves in a child whose files cannot grow past `limit`, and which that kills or only refuses.
static int save_with_room(KeelWorld *world, const char *path, size_t limit, bool is_killed) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, is_killed ? SIG_DFL : SIG_IGN);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit});
        _exit(keel_world_save(world, path, &error) ? 0 : error.code == KEEL_ERROR_IO ? 1 : 2);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

TEST(a_kill_or_a_full_disk_at_any_byte_leaves_the_previous_save_whole) {
    KeelWorld *older = found(2, 0), *newer = found(3, 1), *world = colony_world();
    for (size_t format = 0; format < KEEL_COUNT(paths); format++) {
        const char *path = test_format("%s/%s", test_folder(), paths[format]);
        assert_true(keel_world_save(older, path, &error));
        KeelString bytes = save(newer, path);
        for (size_t room = 0; room < bytes.length; room += test_size(bytes.length / 5, 1)) {
            assert_int_equal(save_with_room(newer, path, room, true), -SIGXFSZ);
            assert_int_equal(save_with_room(newer, path, room, false), 1);
            load_with(world, (KeelLoadDesc){.path = path});
            assert_int_equal(keel_world_hash(world), keel_world_hash(older));
        }
        assert_int_equal(save_with_room(newer, path, bytes.length, true), 0);
        assert_true(keel_world_load(world, path, &error));
        assert_int_equal(keel_world_hash(world), keel_world_hash(newer));
        keel_string_free(&bytes);
    }
    colony_end(older);
    colony_end(newer);
    colony_end(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_goes_on_from_a_save_in_any_format_as_if_it_had_never_stopped),
        cmocka_unit_test(an_uncompressed_save_is_written_over_the_last),
        cmocka_unit_test(a_load_runs_no_add_observer_and_load_observers_see_final_references),
        cmocka_unit_test(a_merge_remaps_the_living_and_clears_the_dead),
        cmocka_unit_test(chunks_with_more_rows_than_fit_are_merged_whole),
        cmocka_unit_test(what_an_absent_plugin_saved_is_there_again_when_it_returns),
        cmocka_unit_test(a_fragment_that_is_both_kept_and_live_loads_as_the_live_one),
        cmocka_unit_test(each_entity_keeps_its_value_when_a_fragment_becomes_another_kind),
        cmocka_unit_test(a_save_that_is_cut_off_or_has_a_flipped_bit_leaves_the_world_unchanged),
        cmocka_unit_test(a_save_that_contradicts_itself_is_refused_with_the_cause),
        cmocka_unit_test(entities_past_the_memory_budget_are_refused),
        cmocka_unit_test(a_kill_or_a_full_disk_at_any_byte_leaves_the_previous_save_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
