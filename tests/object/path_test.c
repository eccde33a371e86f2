#include "support/heap.h"

#include <keel/keel.h>

#include <string.h>

static KeelObject *named(void *outer, const char *name) {
    KeelObject *object = keel_object_new(outer, KeelObject);
    assert_true(keel_object_rename(object, name, NULL));
    return object;
}

static void expect_path(const void *object, const char *expected) {
    KeelString path = keel_object_path(object);
    assert_string_equal(keel_string_chars(&path), expected);
    assert_ptr_equal(keel_object_find(root, expected), object);
    keel_string_free(&path);
}

TEST(an_object_is_found_by_its_path) {
    KeelObject *town = named(root, "Town");
    KeelObject *gate = named(town, "Große Tür");
    expect_path(root, "/");
    expect_path(gate, "/Town/Große Tür");
    assert_ptr_equal(keel_object_find(town, "Große Tür"), gate);
    assert_ptr_equal(keel_object_find(gate, "/TOWN"), town);
    const char *const nowhere[] = {"Große Tür", "/Town/Well", "//Town", "", NULL};
    for (size_t i = 0; i < KEEL_COUNT(nowhere); i++) {
        assert_null(keel_object_find(root, nowhere[i]));
    }
}

TEST(a_generated_name_avoids_those_that_are_taken) {
    named(root, "KeelObject_1");
    KeelObject *object = keel_object_new(root, KeelObject);
    expect_path(object, "/KeelObject_2");
    expect_path(keel_object_new(object, KeelObject), "/KeelObject_2/KeelObject_3");
}

TEST(a_name_is_unique_in_its_outer) {
    KeelObject *first = named(root, "Left");
    KeelObject *second = named(root, "Right");
    named(first, "Left");
    KeelError error;
    assert_false(keel_object_rename(second, "LEFT", &error));
    assert_int_equal(error.code, KEEL_ERROR_DUPLICATE);
    expect_path(second, "/Right");
    assert_true(keel_object_rename(first, "Left", NULL));
    assert_true(keel_object_rename(first, "Middle", NULL));
    assert_true(keel_object_rename(second, "Left", NULL));
    assert_null(keel_object_find(root, "Right"));
}

TEST(a_name_that_no_path_could_hold_is_refused) {
    KeelObject *object = named(root, "Kept");
    char too_long[KEEL_NAME_MAX_LENGTH + 2] = {0};
    memset(too_long, 'x', sizeof too_long - 1);
    const char *const names[] = {"a/b", "", NULL, too_long};
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        assert_false(keel_object_rename(object, names[i], NULL));
    }
    assert_null(keel_object_find(root, too_long));
    expect_path(object, "/Kept");
}

TEST(a_name_keeps_nothing_alive_and_is_free_once_its_object_is_destroyed) {
    named(root, "Forgotten");
    keel_object_destroy(named(root, "Boss"));
    assert_null(keel_object_find(root, "Boss"));
    KeelObject *heir = named(root, "Boss");
    keel_object_add_root(heir);
    keel_heap_collect(root, NULL);
    assert_null(keel_object_find(root, "Forgotten"));
    expect_path(heir, "/Boss");
}

TEST(a_survivor_of_its_outer_keeps_its_name_unless_that_is_taken) {
    KeelObject *ship = named(root, "Ship");
    KeelObject *objects[] = {named(root, "Cook"), named(ship, "Cook"), named(ship, "Mate")};
    for (size_t i = 0; i < KEEL_COUNT(objects); i++) {
        keel_object_add_root(objects[i]);
    }
    keel_object_destroy(ship);
    keel_heap_collect(root, NULL);
    expect_path(objects[0], "/Cook");
    expect_path(objects[1], "/KeelObject_1");
    expect_path(objects[2], "/Mate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(an_object_is_found_by_its_path),
        HEAP_TEST(a_generated_name_avoids_those_that_are_taken),
        HEAP_TEST(a_name_is_unique_in_its_outer),
        HEAP_TEST(a_name_that_no_path_could_hold_is_refused),
        HEAP_TEST(a_name_keeps_nothing_alive_and_is_free_once_its_object_is_destroyed),
        HEAP_TEST(a_survivor_of_its_outer_keeps_its_name_unless_that_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
