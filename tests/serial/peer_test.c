#include "packet_types.h"
#include "support/heap.h"
#include "support/program.h"

#include <string.h>

// Other versions of the types are written out byte by byte, as docs/packets.md describes them.

#define BYTES(literal) literal, sizeof(literal) - 1
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_WORDS ((const char *const[]){NULL})

KEEL_STRUCT(was = Knight, meta.migrate = hero_migrate)
typedef struct Hero {
    Mood mood;
    KEEL_PROPERTY(was = hp)
    int16_t health;
    KEEL_PROPERTY(default = 10)
    int32_t mana;
    KEEL_PROPERTY(transient, default = 4)
    int32_t cache;
    KEEL_PROPERTY(instanced)
    Spell *spell;
    Song *song;
    KEEL_ARRAY(Unit) army;
    KeelAny extra;
} Hero;

KEEL_FUNCTION(hidden)
static void hero_migrate(Hero *hero, const KeelOldValue *old) {
    int32_t potions = 0;
    if (keel_old_value_get(old, "potions", int32_t, &potions)) {
        hero->mana += 5 * potions;
    }
}

static KeelError error;
static KeelPeer *peer;
static KeelString schema;
static size_t type_count;

static void put_number(KeelString *bytes, size_t number) {
    for (; number >= 0x80; number >>= 7) {
        keel_string_append_char(bytes, (char)(number | 0x80));
    }
    keel_string_append_char(bytes, (char)number);
}

static void put_text(const char *text) {
    put_number(&schema, strlen(text));
    keel_string_append_bytes(&schema, text, strlen(text) + 1);
}

static size_t pair_count(const char *const *words) {
    size_t count = 0;
    while (words[2 * count]) {
        count++;
    }
    return count;
}

/// Fields are pairs of a name and a type. A `+` before the name makes one instanced.
static void describe(char form, const char *name, const char *parent, const char *const *fields) {
    type_count++;
    put_text(name);
    keel_string_append_bytes(&schema, (char[]){form, 0}, 2);
    put_text(parent);
    put_number(&schema, pair_count(fields));
    for (; *fields; fields += 2) {
        put_text(fields[0] + (*fields[0] == '+'));
        put_text(fields[1]);
        put_number(&schema, *fields[0] == '+');
    }
    put_number(&schema, 0);
}

static void describe_old_mood(void) {
    type_count++;
    keel_string_append_bytes(&schema,
                             BYTES("\4Mood\0e\4\0\0\0\2\x09MOOD_GLAD\0\0\x08MOOD_MAD\0\2"));
}

static void describe_classes(void) {
    describe('c', "KeelObject", "", NO_WORDS);
    describe('c', "KeelAsset", "KeelObject", WORDS("id", "KeelName"));
    describe('c', "Song", "KeelAsset", NO_WORDS);
    describe('c', "Spell", "KeelObject", NO_WORDS);
    describe('c', "Flame", "Spell", WORDS("word", "KeelName"));
}

static KeelPacketReader reader_over(const char *bytes, size_t size) {
    return (KeelPacketReader){.bytes = bytes, .size = size, .outer = root, .peer = peer};
}

/// Makes the peer from what was described, and the parameters of its `bard_sing`, if it has one.
static bool meet(const char *const *parameters) {
    put_number(&schema, parameters != NULL);
    if (parameters) {
        put_text("test.bard_sing");
        put_number(&schema, pair_count(parameters));
        for (; *parameters; parameters++) {
            put_text(*parameters);
        }
    }
    KeelString bytes = keel_string("KEEL\1");
    put_number(&bytes, type_count);
    keel_string_append_bytes(&bytes, schema.chars, schema.length);
    keel_string_free(&schema);
    type_count = 0;
    keel_peer_free(peer);
    peer = NULL;
    KeelPacketReader reader = reader_over(bytes.chars, bytes.length);
    const KeelType *hero = KEEL_TYPE(Hero);
    peer = keel_packet_read_schema(&reader, (KeelProtocol){&hero, 1}, &error);
    keel_string_free(&bytes);
    return peer;
}

static void meet_knight(const char *const *fields) {
    describe_classes();
    describe_old_mood();
    describe('s', "Knight", "", fields);
    assert_true(meet(NULL));
}

static bool read_hero(Hero *hero, const char *bytes, size_t size) {
    KeelPacketReader reader = reader_over(bytes, size);
    return keel_packet_read(&reader, KEEL_RESULT(Hero, hero), &error) &&
           keel_packet_read_end(&reader, &error);
}

static void assert_differs(const char *sentence) {
    const KeelStrings *differences = keel_peer_differences(peer);
    for (size_t i = 0; i < differences->count; i++) {
        if (strcmp(differences->items[i].chars, sentence) == 0) {
            return;
        }
    }
    keel_peer_check_same(peer, &error);
    fail_msg("\"%s\" is missing from: %s", sentence, error.cause);
}

static void meet_self(const KeelString *bytes) {
    KeelPacketReader reader = {.bytes = bytes->chars, .size = bytes->length};
    keel_peer_free(peer);
    peer = keel_packet_read_schema(&reader, test_protocol(), &error);
    assert_non_null(peer);
    assert_true(keel_packet_read_end(&reader, NULL));
}

static void assert_random_values_come_back(void) {
    KeelRandom random = keel_random_seed(3);
    for (size_t round = 0; round < test_size(50, 5000); round++) {
        Everything value = random_everything(root, &random), copy;
        KeelPacket packet = {0}, again = {0};
        assert_true(keel_packet_write(&packet, KEEL_VALUE_AT(Everything, &value), &error));
        KeelPacketReader reader = reader_over(packet.bytes.chars, packet.bytes.length);
        assert_true(keel_packet_read(&reader, KEEL_RESULT(Everything, &copy), &error));
        assert_true(keel_packet_write(&again, KEEL_VALUE_AT(Everything, &copy), &error));
        assert_true(keel_string_equal(&packet.bytes, &again.bytes));
        keel_string_free(&packet.bytes);
        keel_string_free(&again.bytes);
        keel_value_destroy(KEEL_TYPE(Everything), &value);
        keel_value_destroy(KEEL_TYPE(Everything), &copy);
    }
}

TEST(every_kind_of_field_comes_from_an_equal_peer_and_from_one_that_needs_migrating) {
    add_song(root);
    KeelPacket hello = {0};
    assert_true(keel_packet_write_schema(&hello, test_protocol(), &error));
    meet_self(&hello.bytes);
    assert_true(keel_peer_check_same(peer, &error));
    assert_random_values_come_back();
    Hero hero;
    assert_false(read_hero(&hero, BYTES("\0")));
    assert_contains(error.cause, "Hero, which the peer's protocol does not list");

    memcpy(memmem(hello.bytes.chars, hello.bytes.length, "verses", 6), "rounds", sizeof "rounds");
    meet_self(&hello.bytes);
    assert_false(keel_peer_check_same(peer, &error));
    assert_contains(error.cause, "differs in 1 way: test.bard_sing takes");
    assert_random_values_come_back();
    keel_string_free(&hello.bytes);
}

TEST(the_check_names_each_difference) {
    describe('s', "Dragon", "", NO_WORDS);
    describe('s', "Spot", "", WORDS("y", "float", "x", "float"));
    meet_knight(WORDS("hp", "int64_t", "mood", "Mood", "title", "KeelString", "spell", "Spell *"));
    assert_differs("Hero was Knight");
    assert_differs("Hero.health was hp");
    assert_differs("Hero.health changes from int64_t to int16_t");
    assert_differs("Hero.mana is new, and takes its default");
    assert_differs("Hero.title is gone, and is left to hero_migrate");
    assert_differs("Hero.spell is instanced on one side only");
    assert_differs("Dragon is gone, and its values with it");
    assert_differs("Unit is not in the peer's protocol");
    assert_differs("Spot has its fields in another order at the peer");
    assert_differs("Mood.MOOD_GLAD is 1 here and 0 at the peer");
    assert_differs("Mood.MOOD_CALM is unknown to the peer");
    assert_differs("Mood.MOOD_MAD is unknown here");
    assert_differs("test.bard_sing is no remote function at the peer");
    assert_false(keel_peer_check_same(peer, &error));
    assert_int_equal(error.code, KEEL_ERROR_VERSION);
}

TEST(values_of_another_version_are_migrated_and_misfits_refused) {
    Song *song = add_song(root);
    meet_knight(WORDS("hp", "int64_t", "mood", "Mood", "title", "KeelString", "+spell", "Spell *",
                      "song", "Song *", "cache", "int32_t"));
    Hero hero = {0};
    assert_true(read_hero(&hero, BYTES("\x0c\0\3Sir\5Flame\4burn\1\6ballad\x7e")));
    assert_true(hero.health == 6 && hero.mood == MOOD_GLAD && hero.mana == 10 && hero.cache == 4);
    assert_ptr_equal(hero.song, song);
    assert_string_equal(keel_object_cast_checked(hero.spell, Flame)->word.chars, "burn");

    for (int twice = 0; twice < 2; twice++) {
        assert_false(read_hero(&hero, BYTES("\x80\x80\4\0\3Sir\0\0\0")));
        assert_contains(error.cause, "does not fit Hero.health");
        assert_false(read_hero(&hero, BYTES("\0\2\3Sir\0\0\0")));
        assert_contains(error.cause, "does not fit Hero.mood");
    }
    assert_int_equal(hero.health, 6);
}

TEST(deltas_and_runs_of_another_version_are_migrated) {
    meet_knight(WORDS("hp", "uint8_t", "luck", "uint8_t"));
    KeelBaseline baseline = {0};
    Hero hero;
    KeelPacketReader reader = reader_over(BYTES("\0\5\6"));
    assert_true(keel_packet_read_delta(&reader, KEEL_RESULT(Hero, &hero), NULL, &baseline, NULL));
    uint64_t check = keel_hash_bytes("\5\6", 2, 0);
    char delta[] = "\2....\1\x09";
    memcpy(delta + 1, &check, 4);
    reader = reader_over(BYTES(delta));
    assert_true(keel_packet_read_delta(&reader, KEEL_RESULT(Hero, &hero), &baseline, NULL, NULL));
    assert_true(hero.health == 9 && hero.mana == 10);
    keel_string_free(&baseline.bytes);

    KEEL_ARRAY(Hero) heroes = {0};
    reader = reader_over(BYTES("\2\1\0\xff\0"));
    assert_true(keel_packet_read_run(&reader, KEEL_TYPE(Hero), KEEL_ARRAY_RAW(&heroes), &error));
    assert_true(heroes.count == 2 && heroes.items[0].health == 1 && heroes.items[1].health == 255);
    keel_array_free(&heroes);
}

TEST(a_types_function_sees_the_fields_that_only_the_peer_has) {
    meet_knight(WORDS("hp", "uint8_t", "potions", "uint8_t"));
    Hero hero = {0};
    assert_true(read_hero(&hero, BYTES("\5\3")));
    assert_true(hero.health == 5 && hero.mana == 25);
}

TEST(arguments_of_another_version_are_matched_by_name) {
    Song *song = add_song(root);
    describe_classes();
    assert_true(meet(WORDS("verses", "uint8_t", "key", "KeelString", "song", "Song *")));
    KeelPacketReader reader = reader_over(BYTES("\16test.bard_sing\7\1G\1\6ballad"));
    KeelRemoteCall call;
    assert_true(keel_packet_read_call(&reader, &call, &error));
    assert_true(keel_packet_read_end(&reader, &error));
    Bard *bard = keel_object_new(root, Bard);
    assert_true(keel_remote_call_run(&call, bard, &error));
    assert_true(bard->song == song && bard->verses == 7 && bard->dedication.length == 0);
    keel_remote_call_free(&call);
}

TEST(a_schema_cannot_put_objects_where_they_do_not_belong) {
    add_song(root);
    Hero hero;
    describe('c', "Bard", "KeelObject", NO_WORDS);
    meet_knight(WORDS("+junk", "KeelObject *"));
    assert_false(read_hero(&hero, BYTES("\4Bard\0")));
    assert_contains(error.cause, "Bard, which cannot be made here");

    meet_knight(WORDS("+song", "Spell *"));
    assert_false(read_hero(&hero, BYTES("\5Flame\0")));
    assert_contains(error.cause, "does not fit Hero.song");

    describe('c', "KeelObject", "", NO_WORDS);
    describe('s', "Song", "", NO_WORDS);
    describe('s', "Hero", "", WORDS("spell", "KeelObject *"));
    assert_true(meet(NULL));
    assert_false(read_hero(&hero, BYTES("\2\4Song\6ballad")));
    assert_contains(error.cause, "Song, which is no Spell");
}

TEST(what_values_grow_to_counts_against_the_budget) {
    describe('s', "Unit", "", NO_WORDS);
    meet_knight(WORDS("army", "KEEL_ARRAY(Unit)"));
    char bytes[101] = {100};
    Hero hero;
    KeelPacketReader reader = reader_over(bytes, sizeof bytes);
    reader.budget = 100 * sizeof(Unit);
    assert_false(keel_packet_read(&reader, KEEL_RESULT(Hero, &hero), &error));
    assert_contains(error.cause, "memory budget");
    reader.budget += 200;
    assert_true(keel_packet_read(&reader, KEEL_RESULT(Hero, &hero), &error));
    assert_int_equal(hero.army.count, 100);
    keel_array_free(&hero.army);
}

TEST(a_faulty_schema_is_refused) {
    KeelPacket hello = {0};
    assert_true(keel_packet_write_schema(&hello, test_protocol(), &error));
    for (size_t size = 0; size < hello.bytes.length; size++) {
        KeelPacketReader reader = {.bytes = hello.bytes.chars, .size = size};
        assert_null(keel_packet_read_schema(&reader, test_protocol(), &error));
        assert_contains(error.cause, "cut off");
    }
    keel_string_free(&hello.bytes);
    KeelPacketReader reader = reader_over(BYTES("KEEL\2\0\0"));
    assert_null(keel_packet_read_schema(&reader, test_protocol(), &error));
    assert_int_equal(error.code, KEEL_ERROR_VERSION);

    describe('s', "Hero", "", WORDS("inner", "Hero"));
    assert_false(meet(NULL));
    assert_contains(error.cause, "contains itself");

    const char *fields[2 * 1100 + 1] = {0};
    for (size_t i = 0; i < 1100; i++) {
        fields[2 * i] = test_format("field%zu", i);
        fields[2 * i + 1] = "bool";
        describe('c', test_format("Heir%zu", i), "Wide", NO_WORDS);
    }
    describe('c', "Wide", "", fields);
    assert_false(meet(NULL));
    assert_int_equal(error.code, KEEL_ERROR_LIMIT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The fuzz target panics at a fault.
TEST(seeded_damage_to_schemas_and_parts_is_refused_or_read_back_unchanged) {
    KeelRandom random = keel_random_seed(4);
    for (size_t round = 0; round < test_size(2000, 200000); round++) {
        uint64_t input = keel_random_uint64(&random);
        LLVMFuzzerTestOneInput((const uint8_t *)&input, 2 + 3 * (round % 3));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(every_kind_of_field_comes_from_an_equal_peer_and_from_one_that_needs_migrating),
        HEAP_TEST(the_check_names_each_difference),
        HEAP_TEST(values_of_another_version_are_migrated_and_misfits_refused),
        HEAP_TEST(deltas_and_runs_of_another_version_are_migrated),
        HEAP_TEST(a_types_function_sees_the_fields_that_only_the_peer_has),
        HEAP_TEST(arguments_of_another_version_are_matched_by_name),
        HEAP_TEST(a_schema_cannot_put_objects_where_they_do_not_belong),
        HEAP_TEST(what_values_grow_to_counts_against_the_budget),
        HEAP_TEST(a_faulty_schema_is_refused),
        cmocka_unit_test(seeded_damage_to_schemas_and_parts_is_refused_or_read_back_unchanged),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    keel_peer_free(peer);
    return failures;
}
