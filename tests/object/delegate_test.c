#include "support/heap.h"

#include <keel/keel.h>

KEEL_STRUCT()
typedef struct Knock {
    int32_t times;
} Knock;

KEEL_STRUCT()
typedef struct Bell {
    KEEL_MULTICAST(void) rung;
} Bell;

KEEL_CLASS()
typedef struct Door {
    KeelObject base;
    KEEL_MULTICAST(Knock) knocked;
    KEEL_DELEGATE(bool, Knock) may_open;
    KEEL_DELEGATE(void, void) closed;
    KEEL_ARRAY(Bell) bells;
} Door;

KEEL_CLASS()
typedef struct Dog {
    KeelObject base;
    int32_t number;
} Dog;

KEEL_CLASS()
typedef struct Puppy {
    Dog base;
} Puppy;

static Door *door;
static Dog *dogs[40];
static KeelString heard;
static void (*on_bark)(void);

KEEL_FUNCTION()
static void bark(Dog *dog, const Knock *knock) {
    keel_string_append_format(&heard, "%dx%d ", dog->number, knock->times);
    void (*action)(void) = on_bark;
    on_bark = NULL;
    if (action) {
        action();
    }
}

KEEL_FUNCTION()
static void growl(Dog *dog) {
    bark(dog, &(Knock){0});
}

KEEL_FUNCTION()
static void echo(const Knock *knock) {
    keel_string_append_format(&heard, "echo%d ", knock->times);
}

KEEL_FUNCTION()
static void creak(void) {
    keel_string_append(&heard, "creak ");
}

KEEL_FUNCTION()
static void scribble(Knock *knock) {
    knock->times = 0;
}

KEEL_FUNCTION(virtual)
bool dog_allows(const Dog *dog, const Knock *knock);

KEEL_FUNCTION(override = dog_allows)
static bool puppy_allows(const Puppy *puppy, const Knock *knock) {
    return knock->times == puppy->base.number;
}

static void expect_heard(const char *expected) {
    assert_string_equal(keel_string_chars(&heard), expected);
    keel_string_free(&heard);
}

/// Makes the door and the dogs, the first few of which listen to it.
static void make_house(int32_t listening) {
    keel_object_add_root(door = keel_object_new(root, Door));
    for (int32_t i = 0; i < (int32_t)KEEL_COUNT(dogs); i++) {
        dogs[i] = keel_object_new(root, Dog);
        dogs[i]->number = i;
        assert_true(i >= listening || keel_multicast_add(&door->knocked, dogs[i], bark));
    }
}

static void expect_after_knock(const char *expected) {
    keel_broadcast(&door->knocked, Knock, .times = 1);
    expect_heard(expected);
}

TEST(listeners_are_called_once_each_in_the_order_of_adding) {
    make_house(2);
    assert_true(keel_multicast_add_function(&door->knocked, echo));
    assert_true(keel_multicast_add(&door->knocked, dogs[0], growl));
    assert_true(keel_multicast_add_function(&door->knocked, creak));
    assert_false(keel_multicast_add(&door->knocked, dogs[0], bark));
    assert_int_equal(keel_multicast_count(&door->knocked), 5);
    expect_after_knock("0x1 1x1 echo1 0x0 creak ");

    assert_true(keel_multicast_remove(&door->knocked, dogs[0], bark));
    assert_false(keel_multicast_remove(&door->knocked, dogs[0], bark));
    assert_true(keel_multicast_remove_function(&door->knocked, creak));
    expect_after_knock("1x1 echo1 0x0 ");
}

TEST(with_no_listener_the_event_is_not_made) {
    make_house(0);
    int32_t made = 0;
    keel_broadcast(&door->knocked, Knock, .times = ++made);
    keel_multicast_add_function(&door->knocked, echo);
    keel_broadcast(&door->knocked, Knock, .times = ++made);
    keel_multicast_remove_function(&door->knocked, echo);
    keel_broadcast(&door->knocked, Knock, .times = ++made);
    assert_int_equal(made, 1);
    expect_heard("echo1 ");
}

TEST(a_single_delegate_reaches_the_override_and_gives_its_result) {
    make_house(0);
    bool answer = false;
    KeelValue three = KEEL_VALUE(Knock, 3);
    assert_false(keel_delegate_call(&door->may_open, three, KEEL_RESULT(bool, &answer)));
    Puppy *puppy = keel_object_new(root, Puppy);
    puppy->base.number = 3;
    keel_delegate_bind(&door->may_open, &puppy->base, dog_allows);
    assert_true(keel_delegate_call(&door->may_open, three, KEEL_RESULT(bool, &answer)));
    assert_true(answer);
    keel_delegate_unbind(&door->may_open);
    assert_false(keel_delegate_is_bound(&door->may_open));
}

TEST(a_binding_survives_collection_but_keeps_nothing_alive) {
    make_house(3);
    keel_delegate_bind(&door->closed, dogs[0], growl);
    keel_object_add_root(dogs[1]);
    keel_heap_collect(root, NULL);
    assert_false(keel_delegate_is_bound(&door->closed));
    assert_int_equal(keel_multicast_count(&door->knocked), 1);
    expect_after_knock("1x1 ");

    keel_delegate_bind_function(&door->closed, creak);
    keel_heap_collect(root, NULL);
    assert_true(keel_delegate_call(&door->closed, KEEL_NO_VALUE, KEEL_NO_RESULT));
    expect_heard("creak ");
}

TEST(a_destroyed_object_cannot_be_bound) {
    make_house(0);
    keel_object_destroy(dogs[0]);
    assert_false(keel_multicast_add(&door->knocked, dogs[0], bark));
    keel_delegate_bind(&door->closed, dogs[0], growl);
    assert_false(keel_delegate_is_bound(&door->closed));
}

static void add_many_then_remove_some(void) {
    for (size_t i = 4; i < KEEL_COUNT(dogs); i++) {
        keel_multicast_add(&door->knocked, dogs[i], bark);
    }
    keel_multicast_remove(&door->knocked, dogs[0], bark);
    keel_multicast_remove(&door->knocked, dogs[1], bark);
    keel_object_destroy(dogs[2]);
}

TEST(a_broadcast_skips_the_removed_and_the_destroyed_and_the_new) {
    make_house(4);
    on_bark = add_many_then_remove_some;
    expect_after_knock("0x1 3x1 ");
    KeelString expected = {0};
    for (size_t i = 3; i < KEEL_COUNT(dogs); i++) {
        keel_string_append_format(&expected, "%zux1 ", i);
    }
    expect_after_knock(expected.chars);
    keel_string_free(&expected);
}

static void clear_listeners(void) {
    keel_multicast_clear(&door->knocked);
}

static void knock_again_and_clear(void) {
    keel_broadcast(&door->knocked, Knock, .times = 2);
    on_bark = clear_listeners;
    keel_broadcast(&door->knocked, Knock, .times = 3);
}

TEST(broadcasts_nest_and_clearing_ends_them_all) {
    make_house(2);
    on_bark = knock_again_and_clear;
    expect_after_knock("0x1 0x2 1x2 0x3 ");
    expect_after_knock("");
}

static void move_and_free_the_bell(void) {
    keel_array_resize(&door->bells, 1000);
    keel_multicast_remove(&door->bells.items[0].rung, dogs[1], growl);
    keel_value_destroy(KEEL_TYPE(Bell), &door->bells.items[0]);
    keel_array_free(&door->bells);
}

TEST(a_listener_may_move_or_free_the_delegate) {
    make_house(0);
    Bell *bell = keel_array_add_zeroed(&door->bells);
    for (size_t i = 0; i < 3; i++) {
        keel_multicast_add(&bell->rung, dogs[i], growl);
    }
    on_bark = move_and_free_the_bell;
    keel_broadcast_value(&bell->rung, KEEL_NO_VALUE);
    expect_heard("0x0 2x0 ");
}

TEST(bindings_are_neither_cloned_nor_hashed) {
    make_house(2);
    keel_delegate_bind_function(&door->closed, creak);
    assert_int_equal(keel_value_hash(KEEL_TYPE(Door), door, NULL),
                     keel_value_hash(KEEL_TYPE(Door), keel_object_new(root, Door), NULL));
    door = keel_object_clone(root, door);
    assert_false(keel_delegate_is_bound(&door->closed));
    expect_after_knock("");
    keel_multicast_add(&door->knocked, dogs[1], bark);
    expect_after_knock("1x1 ");
}

static void expect_refusal(const void *object, const char *function, const KeelType *event,
                           const char *cause) {
    KeelDelegate delegate = {0};
    KeelError error;
    assert_false(keel_delegate_bind_raw(&delegate, (KeelSignature){.event = event}, object,
                                        keel_function_find(function, NULL), &error));
    assert_contains(error.cause, cause);
    assert_false(keel_delegate_is_bound_raw(&delegate));
}

TEST(a_function_chosen_at_run_time_must_suit) {
    make_house(0);
    const KeelType *knock = KEEL_TYPE(Knock);
    expect_refusal(door, "bark", knock, "bark is not a function of Door");
    expect_refusal(dogs[0], "echo", knock, "echo is not a function of Dog");
    expect_refusal(NULL, "bark", knock, "does not suit a delegate that passes Knock");
    expect_refusal(dogs[0], "bark", KEEL_TYPE(float), "passes float");
    expect_refusal(dogs[0], "bark", NULL, "passes nothing");
    expect_refusal(NULL, "scribble", knock, "const pointer");
    expect_refusal(dogs[0], "dog_allows", knock, "returns bool, but the delegate returns nothing");
    expect_refusal(NULL, "absent", knock, "not registered");

    KeelDelegate listener;
    assert_true(keel_delegate_bind_raw(&listener, (KeelSignature){.event = knock}, dogs[5],
                                       keel_function_find("bark", NULL), NULL));
    assert_true(keel_multicast_add_raw(&door->knocked.multicast, listener));
    expect_after_knock("5x1 ");
}

static void hear_log(void *context, KeelLogLevel level, const char *line) {
    (void)context;
    (void)level;
    keel_string_append(&heard, line);
}

TEST(a_call_with_another_event_is_logged_and_not_made) {
    make_house(1);
    KeelLogSink before = keel_log_set_sink((KeelLogSink){.write = hear_log});
    keel_broadcast_value(&door->knocked, KEEL_VALUE(float, 1));
    keel_log_set_sink(before);
    expect_heard("error: a delegate skips test.bark: parameter 'knock' of bark takes Knock, not "
                 "float");
}

KEEL_INLINE void unmarked(Dog *dog) {
    dog->number++;
}

TEST(binding_an_unmarked_function_says_so) {
    make_house(0);
    assert_panics("Dog has no function unmarked; mark it KEEL_FUNCTION()",
                  keel_multicast_add(&door->knocked, dogs[0], unmarked));
}

static void say_context(void *context, void *const *arguments, void *result) {
    (void)arguments;
    (void)result;
    keel_string_append(&heard, context);
}

TEST(a_binding_follows_its_module_out_and_in) {
    make_house(0);
    KeelFunctionDesc function = {.name = "chime", .thunk = say_context, .context = "old "};
    const KeelDeclarations *file = &(KeelDeclarations){.functions = &function, .function_count = 1};
    KeelModuleDesc module = {.abi = KEEL_ABI, .name = "clock", .files = &file, .file_count = 1};
    const KeelRegistration *registration = keel_type_register_module(&module, NULL);
    keel_multicast_add_raw(&door->knocked.multicast, keel_delegate_to_function("clock.chime"));
    expect_after_knock("old ");
    keel_type_unregister_module(registration);
    expect_after_knock("");
    function.context = "new ";
    registration = keel_type_register_module(&module, NULL);
    expect_after_knock("new ");
    keel_type_unregister_module(registration);
}

TEST(a_delegate_field_tells_its_event_and_result) {
    const KeelProperty *may_open = keel_type_find_property(KEEL_TYPE(Door), "may_open");
    const KeelProperty *knocked = keel_type_find_property(KEEL_TYPE(Door), "knocked");
    const KeelProperty *closed = keel_type_find_property(KEEL_TYPE(Door), "closed");
    assert_true(may_open->event == KEEL_TYPE(Knock) && may_open->result == KEEL_TYPE(bool));
    assert_true(knocked->event == KEEL_TYPE(Knock) && !knocked->result);
    assert_true(!closed->event && !closed->result);
}

KEEL_CLASS()
typedef struct Doorman {
    KeelListener base;
    int32_t knocks;
} Doorman;

KEEL_FUNCTION(override = keel_listener_call)
static void doorman_answer(Doorman *doorman, const KeelListenerCall *call) {
    doorman->knocks += call->event.type ? ((const Knock *)call->event.data)->times : 100;
    if (call->result.data) {
        *(bool *)call->result.data = true;
    }
}

TEST(a_listener_answers_delegates_of_any_signature) {
    Door *gate = keel_object_new(root, Door);
    Doorman *doorman = keel_object_new(root, Doorman);
    gate->may_open.delegate = gate->closed.delegate = keel_delegate_to_listener(&doorman->base);
    bool may_open = false;
    keel_delegate_call(&gate->may_open, KEEL_VALUE(Knock, 3), KEEL_RESULT(bool, &may_open));
    keel_delegate_call(&gate->closed, KEEL_NO_VALUE, KEEL_NO_RESULT);
    assert_true(may_open);
    assert_int_equal(doorman->knocks, 103);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_delegate_field_tells_its_event_and_result),
        HEAP_TEST(a_listener_answers_delegates_of_any_signature),
        HEAP_TEST(listeners_are_called_once_each_in_the_order_of_adding),
        HEAP_TEST(with_no_listener_the_event_is_not_made),
        HEAP_TEST(a_single_delegate_reaches_the_override_and_gives_its_result),
        HEAP_TEST(a_binding_survives_collection_but_keeps_nothing_alive),
        HEAP_TEST(a_destroyed_object_cannot_be_bound),
        HEAP_TEST(a_broadcast_skips_the_removed_and_the_destroyed_and_the_new),
        HEAP_TEST(broadcasts_nest_and_clearing_ends_them_all),
        HEAP_TEST(a_listener_may_move_or_free_the_delegate),
        HEAP_TEST(bindings_are_neither_cloned_nor_hashed),
        HEAP_TEST(a_function_chosen_at_run_time_must_suit),
        HEAP_TEST(a_call_with_another_event_is_logged_and_not_made),
        HEAP_TEST(binding_an_unmarked_function_says_so),
        HEAP_TEST(a_binding_follows_its_module_out_and_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
