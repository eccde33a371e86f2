#include "reflect/by_hand.h"
#include "support/test.h"

#define LINKED(name, ...)                                                                          \
    static const KeelModuleDesc name##_desc = MODULE(#name, __VA_ARGS__);                          \
    static const KeelModuleDesc *name##_entry(void) {                                              \
        return &name##_desc;                                                                       \
    }                                                                                              \
    static KeelLinkedModule name = {.entry = name##_entry}

LINKED(low, TYPES({CLASS("Low", "KeelObject", 8)}));
LINKED(middle, TYPES({CLASS("Middle", "Low", 8)}));
LINKED(high, TYPES({CLASS("High", "Middle", 8)}));
LINKED(orphan, TYPES({CLASS("Orphan", "Guardian", 8)}));
LINKED(guardian, TYPES({CLASS("Guardian", "KeelObject", 8)}));
LINKED(broken, TYPES({CLASS("Broken", "KeelObject", 12)}));
LINKED(dependant, TYPES({CLASS("Dependant", "Broken", 16)}));

TEST(linked_modules_are_registered_at_first_use_in_the_order_that_they_need) {
    keel_type_register_linked(&middle);
    keel_type_register_linked(&low);
    keel_type_register_linked(&high);
    assert_int_equal(keel_type_declare("High")->depth, 3);
}

TEST(a_faulty_linked_module_panics_at_first_use) {
    assert_panics("cannot be registered", keel_type_register_linked(&orphan),
                  keel_type_find("float"));
}

TEST(a_fault_that_was_asked_for_is_an_error_until_it_is_mended) {
    keel_type_register_linked(&orphan);
    KeelError error;
    assert_false(keel_type_register_pending(&error));
    assert_contains(error.cause, "'Guardian', which is not registered");
    assert_null(keel_type_find("Orphan"));
    assert_false(keel_type_register_pending(NULL));

    keel_type_register_linked(&guardian);
    assert_true(keel_type_register_pending(&error));
    assert_non_null(keel_type_find("Orphan"));
}

TEST(the_first_cause_is_reported_and_not_what_follows_from_it) {
    keel_type_register_linked(&dependant);
    keel_type_register_linked(&broken);
    KeelError error;
    assert_false(keel_type_register_pending(&error));
    assert_contains(error.cause, "'Broken' has size 12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linked_modules_are_registered_at_first_use_in_the_order_that_they_need),
        cmocka_unit_test(a_faulty_linked_module_panics_at_first_use),
        cmocka_unit_test(a_fault_that_was_asked_for_is_an_error_until_it_is_mended),
        cmocka_unit_test(the_first_cause_is_reported_and_not_what_follows_from_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
