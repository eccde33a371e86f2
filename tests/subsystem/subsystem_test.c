#include "reflect/by_hand.h"
#include "support/heap.h"

#include <keel/core/string.h>
#include <keel/subsystem/subsystem.h>

KEEL_CLASS()
typedef struct Town {
    KeelObject base;
    KEEL_PROPERTY(ignore)
    KeelSubsystemCollection services;
    KeelString diary;
    bool is_coastal;
} Town;

KEEL_CLASS(abstract)
typedef struct Service {
    KeelSubsystem base;
    const KeelType *needs;
    KeelObject *found, *found_at_the_end;
    KEEL_PROPERTY(default = 1)
    int32_t staff;
} Service;

KEEL_CLASS(abstract)
typedef struct Shop {
    Service base;
} Shop;

KEEL_CLASS()
typedef struct Bakery {
    Shop base;
} Bakery;

KEEL_CLASS()
typedef struct Mill {
    Service base;
} Mill;

KEEL_CLASS()
typedef struct ElectricMill {
    Mill base;
} ElectricMill;

KEEL_CLASS()
typedef struct Harbour {
    Service base;
} Harbour;

KEEL_CLASS()
typedef struct Unrelated {
    KeelSubsystem base;
} Unrelated;

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void service_open(Service *service, KeelSubsystemCollection *collection) {
    if (service->needs) {
        service->found = keel_subsystems_require_type(collection, service->needs);
    }
    Town *town = keel_object_outer(service);
    keel_string_append_format(&town->diary, "+%s", keel_object_type(service)->name);
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void service_close(Service *service) {
    Town *town = keel_object_outer(service);
    service->found_at_the_end = keel_subsystems_get_type(&town->services, service->needs);
    keel_string_append_format(&town->diary, "-%s", keel_object_type(service)->name);
}

KEEL_FUNCTION(override = keel_subsystem_should_create)
static bool harbour_should_create(const Harbour *harbour, const KeelObject *owner) {
    return KEEL_SUPER(harbour_should_create)(harbour, owner) &&
           keel_object_cast_checked(owner, Town)->is_coastal;
}

static Town *open_town(Town *town, KeelSubsystemsDesc desc) {
    desc.owner = town;
    desc.base = KEEL_TYPE(Service);
    keel_subsystems_initialize(&town->services, &desc);
    return town;
}

static Town *new_town(void) {
    return open_town(keel_object_new(root, Town), (KeelSubsystemsDesc){0});
}

static const char *close_town(Town *town) {
    keel_subsystems_deinitialize(&town->services);
    return keel_string_chars(&town->diary);
}

#define NEEDS(T, Needed) (((Service *)keel_class_default(root, T))->needs = KEEL_TYPE(Needed))

TEST(each_concrete_class_starts_once_by_name_and_ends_once_in_reverse) {
    Town *town = keel_object_new(root, Town);
    assert_false(keel_subsystems_are_initialized(&town->services));
    assert_null(keel_subsystems_get(&town->services, Mill));
    assert_null(keel_subsystems_require(&town->services, Mill));

    open_town(open_town(town, (KeelSubsystemsDesc){0}), (KeelSubsystemsDesc){0});
    assert_true(keel_subsystems_are_initialized(&town->services));
    assert_int_equal(keel_subsystems_count(&town->services), 3);
    assert_true(keel_object_is(keel_subsystems_at(&town->services, 0), Bakery));
    assert_panics("keel_subsystems_at", keel_subsystems_at(&town->services, 3));

    close_town(town);
    assert_string_equal(close_town(town), "+Bakery+ElectricMill+Mill-Mill-ElectricMill-Bakery");
    assert_false(keel_subsystems_are_initialized(&town->services));
    assert_null(keel_subsystems_get(&town->services, Mill));
    assert_int_equal(keel_subsystems_count(&town->services), 0);
}

TEST(a_lookup_prefers_the_class_itself_and_falls_back_on_a_derived_one) {
    Town *town = new_town(), *other = new_town();
    Mill *mill = keel_subsystems_get(&town->services, Mill);
    assert_ptr_equal(keel_object_type(mill), KEEL_TYPE(Mill));
    assert_ptr_equal(keel_subsystems_get_type(&town->services, keel_type_find("Mill")), mill);
    assert_ptr_not_equal(keel_subsystems_get(&other->services, Mill), mill);
    assert_true(keel_object_is(keel_subsystems_get(&town->services, Shop), Bakery));
    assert_null(keel_subsystems_get(&town->services, Unrelated));
    assert_null(keel_subsystems_get(NULL, Mill));
    close_town(town);
    close_town(other);
}

TEST(discovery_can_keep_to_direct_children) {
    Town *town =
        open_town(keel_object_new(root, Town), (KeelSubsystemsDesc){.children_only = true});
    assert_string_equal(close_town(town), "+Mill-Mill");
}

TEST(a_class_can_decline_an_owner_and_is_then_null_to_those_that_need_it) {
    NEEDS(Bakery, Harbour);
    Town *inland = new_town();
    assert_null(keel_subsystems_get(&inland->services, Harbour));
    assert_null(keel_subsystems_get(&inland->services, Bakery)->base.base.found);
    close_town(inland);

    keel_class_default(root, Town)->is_coastal = true;
    assert_contains(close_town(new_town()), "+Harbour+Bakery");
}

TEST(a_dependency_starts_first_and_ends_last) {
    NEEDS(Bakery, Mill);
    Town *town = new_town();
    Service *bakery = keel_subsystems_get_type(&town->services, KEEL_TYPE(Bakery));
    assert_ptr_equal(bakery->found, keel_subsystems_get(&town->services, Mill));
    assert_string_equal(close_town(town), "+Mill+Bakery+ElectricMill-ElectricMill-Bakery-Mill");
    assert_ptr_equal(bakery->found_at_the_end, bakery->found);
}

TEST(two_that_need_each_other_do_not_loop) {
    NEEDS(Bakery, Mill);
    NEEDS(Mill, Bakery);
    Town *town = new_town();
    Mill *mill = keel_subsystems_get(&town->services, Mill);
    assert_ptr_equal(mill->base.found, keel_subsystems_get(&town->services, Bakery));
    assert_string_equal(close_town(town), "+Mill+Bakery+ElectricMill-ElectricMill-Bakery-Mill");
    assert_null(mill->base.found_at_the_end);
}

TEST(a_template_is_copied_for_its_own_class_alone) {
    Mill *template = keel_object_new(root, Mill);
    template->base.staff = 9;
    Town *town =
        open_town(keel_object_new(root, Town),
                  (KeelSubsystemsDesc){.templates = &(KeelSubsystem *){&template->base.base},
                                       .template_count = 1});
    Mill *mill = keel_subsystems_get(&town->services, Mill);
    assert_ptr_not_equal(mill, template);
    assert_int_equal(mill->base.staff, 9);
    assert_int_equal(keel_subsystems_get(&town->services, ElectricMill)->base.base.staff, 1);
    close_town(town);
}

TEST(a_loadable_modules_subsystems_appear_only_on_heaps_that_admit_it) {
    KeelModuleDesc module = MODULE("zoo", TYPES({CLASS("Zoo", "Service", sizeof(Service))}));
    module.loadable = true;
    const KeelRegistration *zoo = keel_type_register_module(&module, NULL);
    Town *admitting = keel_heap_create(KEEL_TYPE(Town)), *other = new_town();
    keel_heap_admit(admitting, zoo);
    assert_contains(close_town(open_town(admitting, (KeelSubsystemsDesc){0})), "+Zoo-Zoo");
    assert_contains(close_town(other), "+Mill-Mill");
    keel_heap_destroy(admitting);
    keel_type_unregister_module(zoo);
}

TEST(a_base_that_is_no_subsystem_stops_the_program) {
    KeelSubsystemCollection collection = {0};
    KeelSubsystemsDesc desc = {.owner = root, .base = KEEL_TYPE(Town)};
    assert_panics("Town does not derive from KeelSubsystem",
                  keel_subsystems_initialize(&collection, &desc));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(each_concrete_class_starts_once_by_name_and_ends_once_in_reverse),
        HEAP_TEST(a_lookup_prefers_the_class_itself_and_falls_back_on_a_derived_one),
        HEAP_TEST(discovery_can_keep_to_direct_children),
        HEAP_TEST(a_class_can_decline_an_owner_and_is_then_null_to_those_that_need_it),
        HEAP_TEST(a_dependency_starts_first_and_ends_last),
        HEAP_TEST(two_that_need_each_other_do_not_loop),
        HEAP_TEST(a_template_is_copied_for_its_own_class_alone),
        HEAP_TEST(a_loadable_modules_subsystems_appear_only_on_heaps_that_admit_it),
        HEAP_TEST(a_base_that_is_no_subsystem_stops_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
