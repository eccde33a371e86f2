#include "support/heap.h"

#include <keel/core/string.h>

#include <math.h>

KEEL_CLASS()
typedef struct Weapon {
    KeelObject base;
} Weapon;

KEEL_CLASS()
typedef struct Sword {
    Weapon base;
} Sword;

KEEL_CLASS()
typedef struct Actor {
    KeelObject base;
    /// The most that it can take.
    KEEL_PROPERTY(default = 100, min = 0.5, max = 250, meta.unit = points)
    float health;
    KEEL_PROPERTY(readonly)
    int32_t serial;
} Actor;

KEEL_CLASS()
typedef struct Knight {
    Actor base;
    KeelString title;
    Weapon *weapon;
    KEEL_SUBCLASS_OF(Weapon) favourite;
    KEEL_PROPERTY(hidden)
    bool traitor;
    KEEL_PROPERTY(min = -1, max = 1)
    int8_t stance[2][2];
    KEEL_PROPERTY(max = 10)
    KEEL_ARRAY(uint64_t) scars;
} Knight;

static const KeelProperty *field(const char *name) {
    return keel_type_find_property(KEEL_TYPE(Knight), name);
}

TEST(a_class_lists_its_properties_with_the_inherited_ones_first) {
    const KeelType *type = keel_type_find("Knight");
    KeelString listing = {0};
    for (size_t i = 0; i < type->property_count; i++) {
        const KeelProperty *property = &type->properties[i];
        keel_string_append_format(&listing, "%s %s.%s; ", property->type->name,
                                  property->owner->name, property->name);
    }
    assert_string_equal(listing.chars,
                        "float Actor.health; int32_t Actor.serial; KeelString Knight.title; "
                        "Weapon * Knight.weapon; KEEL_SUBCLASS_OF(Weapon) Knight.favourite; "
                        "bool Knight.traitor; int8_t[2][2] Knight.stance; "
                        "KEEL_ARRAY(uint64_t) Knight.scars; ");
    keel_string_free(&listing);
    assert_ptr_equal(type->parent, KEEL_TYPE(Actor));
    assert_string_equal(field("health")->notes.doc, "The most that it can take.");
    assert_string_equal(keel_notes_meta(&field("health")->notes, "unit"), "points");
}

TEST(a_write_by_name_is_seen_at_once_and_copies_deeply) {
    Knight *knight = keel_object_new(root, Knight);
    assert_true(keel_object_set(knight, "health", KEEL_VALUE(float, 999), NULL));
    assert_true(knight->base.health == 999);
    assert_ptr_equal(keel_object_get(knight, "health").data, &knight->base.health);

    KeelString title = keel_string("Sir");
    assert_true(keel_object_set(knight, "title", KEEL_VALUE_AT(KeelString, &title), NULL));
    keel_string_free(&title);
    assert_true(keel_object_set(knight, "title", keel_object_get(knight, "title"), NULL));
    assert_string_equal(knight->title.chars, "Sir");
    assert_true(keel_object_set(knight, "title", KEEL_DEFAULT_VALUE(KeelString), NULL));
    assert_int_equal(knight->title.length, 0);
}

TEST(a_wrong_name_or_type_is_refused_and_changes_nothing) {
    Knight *knight = keel_object_new(root, Knight);
    KeelError error;
    assert_false(keel_object_set(knight, "helth", KEEL_VALUE(float, 1), &error));
    assert_string_equal(error.cause, "Knight has no field \"helth\"; did you mean \"health\"?");
    assert_false(keel_object_set(knight, "health", KEEL_VALUE(double, 1), &error));
    assert_string_equal(error.cause, "Actor.health takes float, not double");
    assert_false(keel_object_set(knight, "health", KEEL_NO_VALUE, NULL));
    assert_false(keel_object_set(knight, NULL, KEEL_VALUE(float, 1), NULL));
    assert_true(knight->base.health == 100);
    assert_null(keel_object_get(knight, "Health").type);
}

TEST(an_object_pointer_takes_only_objects_of_its_class) {
    Knight *knight = keel_object_new(root, Knight);
    Sword *sword = keel_object_new(root, Sword);
    assert_true(keel_object_set(knight, "weapon", keel_object_value(sword), NULL));
    KeelError error;
    assert_false(keel_object_set(knight, "weapon", keel_object_value(knight), &error));
    assert_contains(error.cause, "takes Weapon *, not Knight");
    assert_false(
        keel_object_set(knight, "weapon", (KeelValue){field("weapon")->type, &root}, NULL));
    assert_ptr_equal(knight->weapon, sword);
    assert_true(keel_object_set(knight, "weapon", keel_object_value(NULL), NULL));
    assert_null(knight->weapon);
}

TEST(a_class_reference_takes_only_its_base_and_what_derives_from_it) {
    Knight *knight = keel_object_new(root, Knight);
    const KeelType *chosen = KEEL_TYPE(Weapon);
    KeelValue value = {keel_type_declare("const KeelType *"), &chosen};
    assert_true(keel_object_set(knight, "favourite", value, NULL));
    chosen = KEEL_TYPE(Sword);
    assert_true(keel_object_set(knight, "favourite", value, NULL));
    chosen = KEEL_TYPE(KeelObject);
    assert_false(keel_object_set(knight, "favourite", value, NULL));
    assert_ptr_equal(knight->favourite.type, KEEL_TYPE(Sword));
}

TEST(an_edit_is_bound_by_the_options) {
    Knight *knight = keel_object_new(root, Knight);
    KeelError error;
    assert_false(keel_property_edit(field("serial"), knight, KEEL_VALUE(int32_t, 1), &error));
    assert_contains(error.cause, "readonly");
    assert_false(keel_property_edit(field("traitor"), knight, KEEL_VALUE(bool, true), &error));
    assert_contains(error.cause, "hidden");
    assert_false(keel_property_edit(field("health"), knight, KEEL_VALUE(float, 0.25F), &error));
    assert_string_equal(error.cause, "Actor.health must be at least its min of 0.5, not 0.25");
    assert_false(keel_property_edit(field("health"), knight, KEEL_VALUE(float, 251), NULL));
    assert_false(keel_property_edit(field("health"), knight, KEEL_VALUE(float, NAN), NULL));
    assert_false(keel_property_edit(field("health"), knight, KEEL_VALUE(int8_t, 9), NULL));
    assert_true(knight->base.health == 100);
    assert_true(keel_property_edit(field("health"), knight, KEEL_VALUE(float, 250), NULL));
    assert_true(knight->base.health == 250);
}

static bool is_within_bounds(const Knight *knight, const char *name) {
    return keel_property_check_bounds(field(name), keel_object_get(knight, name), NULL);
}

TEST(bounds_bind_each_number_of_an_array) {
    Knight *knight = keel_object_new(root, Knight);
    knight->stance[1][1] = -1;
    keel_array_add(&knight->scars, 10);
    assert_true(is_within_bounds(knight, "stance") && is_within_bounds(knight, "scars"));
    knight->stance[1][1] = -2;
    keel_array_add(&knight->scars, UINT64_MAX);
    assert_false(is_within_bounds(knight, "stance"));
    assert_false(is_within_bounds(knight, "scars"));
    assert_false(keel_property_check_bounds(field("stance"), KEEL_VALUE(int8_t, 2), NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_class_lists_its_properties_with_the_inherited_ones_first),
        HEAP_TEST(a_write_by_name_is_seen_at_once_and_copies_deeply),
        HEAP_TEST(a_wrong_name_or_type_is_refused_and_changes_nothing),
        HEAP_TEST(an_object_pointer_takes_only_objects_of_its_class),
        HEAP_TEST(a_class_reference_takes_only_its_base_and_what_derives_from_it),
        HEAP_TEST(an_edit_is_bound_by_the_options),
        HEAP_TEST(bounds_bind_each_number_of_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
