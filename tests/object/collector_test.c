#include "support/heap.h"

#include <keel/keel.h>

KEEL_CLASS()
typedef struct Node {
    KeelObject base;
    struct Node *next;
    int32_t number;
} Node;

KEEL_STRUCT()
typedef struct Slot {
    int32_t count;
    Node *item;
} Slot;

KEEL_CLASS()
typedef struct Chest {
    KeelObject base;
    Slot slot;
    Node *few[3], *lots[100];
    Slot many[100];
    KEEL_ARRAY(Node *) array;
    KEEL_ARRAY(Slot) slots;
    KEEL_SET(Node *) set;
    KEEL_MAP(Node *, Node *) map;
    KeelAny any;
    KeelWeakObject weak;
    KEEL_PROPERTY(ignore)
    Node *ignored;
} Chest;

KEEL_CLASS()
typedef struct Cache {
    KeelObject base;
    KEEL_PROPERTY(ignore)
    Node *last;
} Cache;

KEEL_CLASS()
typedef struct BigCache {
    Cache base;
    KEEL_PROPERTY(ignore)
    Slot slots[2];
} BigCache;

KEEL_CLASS()
typedef struct Mortal {
    KeelObject base;
    KeelString label;
    struct Mortal *partner;
    KeelWeakObject self;
} Mortal;

KEEL_CLASS()
typedef struct Giant {
    KeelObject base;
    uint8_t bytes[200000];
    Node *last;
} Giant;

KEEL_CLASS()
typedef struct Recipe {
    KeelAsset base;
    Node *result;
} Recipe;

static KeelString diary;
static void (*during_report)(void);
static void (*during_begin)(Mortal *mortal);

KEEL_FUNCTION(override = keel_object_report_references)
static void cache_report(Cache *cache, KeelReferences *references) {
    keel_references_add(references, &cache->last);
    if (during_report) {
        during_report();
    }
}

KEEL_FUNCTION(override = keel_object_report_references)
static void big_cache_report(BigCache *cache, KeelReferences *references) {
    keel_references_add_values(references, KEEL_TYPE(Slot), cache->slots, 2);
    KEEL_SUPER(big_cache_report)(cache, references);
}

KEEL_FUNCTION(override = keel_object_begin_destroy)
static void mortal_begin(Mortal *mortal) {
    assert_null(keel_weak_object_get(mortal->self));
    keel_string_append_format(&diary, "begin %s, ", keel_string_chars(&mortal->label));
    if (during_begin) {
        during_begin(mortal);
    }
}

KEEL_FUNCTION(override = keel_object_finish_destroy)
static void mortal_finish(Mortal *mortal) {
    assert_true(!mortal->partner || mortal->partner->label.length > 0);
    keel_string_append_format(&diary, "finish %s, ", keel_string_chars(&mortal->label));
}

static void expect_text(KeelString text, const char *expected) {
    assert_string_equal(keel_string_chars(&text), expected);
    keel_string_free(&text);
}

static void expect_diary(const char *expected) {
    expect_text(diary, expected);
    diary = (KeelString){0};
}

static Mortal *new_mortal(void *outer, const char *label) {
    Mortal *mortal = keel_object_new(outer, Mortal);
    keel_string_set(&mortal->label, label);
    mortal->self = keel_object_weak(mortal);
    return mortal;
}

static Node *new_node(void) {
    return keel_object_new(root, Node);
}

static void *rooted(void *object) {
    keel_object_add_root(object);
    return object;
}

/// Collects, and tells whether the object is still there.
static bool survives(const void *object) {
    KeelWeakObject weak = keel_object_weak(object);
    keel_heap_collect(root, NULL);
    return keel_weak_object_get(weak) == object;
}

/// Collects, and counts the nodes but for their default object.
static size_t surviving_nodes(void) {
    keel_class_default(root, Node);
    keel_heap_collect(root, NULL);
    KeelObjects nodes = keel_heap_list_objects(root, KEEL_TYPE(Node));
    size_t count = nodes.count - 1;
    keel_array_free(&nodes);
    return count;
}

TEST(what_a_root_reaches_stays_in_place_and_the_rest_goes) {
    Node *first = rooted(new_node());
    new_node()->next = first;
    Node *second = first->next = new_node();
    second->number = 7;
    assert_int_equal(surviving_nodes(), 2);
    assert_ptr_equal(first->next, second);
    assert_int_equal(second->number, 7);
    first->next = NULL;
    assert_int_equal(surviving_nodes(), 1);
}

TEST(nothing_is_freed_until_a_collection) {
    KeelWeakObject first = keel_object_weak(new_node());
    for (int i = 0; i < 100000; i++) {
        new_node();
    }
    assert_false(keel_heap_sweep(root, SIZE_MAX));
    assert_non_null(keel_weak_object_get(first));
    assert_int_equal(keel_heap_stats(root).collections, 0);
}

TEST(an_unreachable_cycle_is_freed) {
    Node *first = new_node();
    first->next = new_node();
    first->next->next = first;
    assert_int_equal(surviving_nodes(), 0);
}

enum {
    PLACES = 10
};

/// Puts a node from `next` in each kind of place.
static Chest *fill_chest(Node *(*next)(void)) {
    Chest *chest = rooted(keel_object_new(root, Chest));
    chest->slot.item = next();
    chest->few[2] = next();
    chest->lots[99] = next();
    chest->many[99].item = next();
    keel_array_add(&chest->array, NULL);
    keel_array_add(&chest->array, next());
    keel_array_add(&chest->slots, (Slot){.item = next()});
    keel_set_add(&chest->set, next());
    keel_map_add(&chest->map, next(), next());
    chest->any = keel_any(KEEL_VALUE(Slot, .item = next()));
    return chest;
}

TEST(references_are_followed_through_structs_and_containers) {
    Chest *chest = fill_chest(new_node);
    assert_int_equal(surviving_nodes(), PLACES);
    keel_object_remove_root(chest);
    assert_int_equal(surviving_nodes(), 0);
}

TEST(ignored_and_weak_references_keep_nothing) {
    Chest *chest = rooted(keel_object_new(root, Chest));
    chest->ignored = new_node();
    chest->weak = keel_object_weak(new_node());
    assert_int_equal(surviving_nodes(), 0);
    assert_null(keel_weak_object_get(chest->weak));
}

static Node *new_destroyed_node(void) {
    Node *node = new_node();
    keel_object_destroy(node);
    return node;
}

TEST(references_to_a_destroyed_object_become_null) {
    Chest *chest = fill_chest(new_destroyed_node);
    Node *kept = new_node();
    keel_set_add(&chest->set, kept);
    BigCache *cache = rooted(keel_object_new(root, BigCache));
    cache->base.last = new_destroyed_node();
    cache->slots[1].item = new_destroyed_node();

    assert_int_equal(surviving_nodes(), 1);
    const Node *places[] = {chest->slot.item,      chest->few[2],
                            chest->lots[99],       chest->many[99].item,
                            chest->array.items[1], chest->slots.items[0].item,
                            chest->set.keys[0],    chest->map.keys[0],
                            chest->map.values[0],  keel_any_get(&chest->any, Slot)->item,
                            cache->base.last,      cache->slots[1].item};
    for (size_t i = 0; i < KEEL_COUNT(places); i++) {
        assert_null(places[i]);
    }
    assert_true(keel_set_contains(&chest->set, kept));
}

TEST(a_destroyed_object_is_invalid_at_once_and_keeps_nothing) {
    Node *node = rooted(new_node());
    node->next = new_node();
    KeelWeakObject weak = keel_object_weak(node);
    assert_true(keel_object_is_valid(node));
    keel_object_destroy(node);
    keel_object_destroy(node);
    keel_object_destroy(NULL);
    assert_false(keel_object_is_valid(node));
    assert_null(keel_weak_object_get(weak));
    assert_null(keel_weak_object_get(keel_object_weak(node)));
    assert_int_equal(surviving_nodes(), 0);
}

TEST(a_hook_keeps_what_it_and_its_parent_report) {
    BigCache *cache = rooted(keel_object_new(root, BigCache));
    cache->base.last = new_node();
    cache->base.last->next = new_node();
    cache->slots[1].item = new_node();
    assert_int_equal(surviving_nodes(), 3);
    keel_object_remove_root(cache);
    assert_int_equal(surviving_nodes(), 0);
}

static void report_held(void *held, KeelReferences *references) {
    keel_references_add_pointers(references, held, 2, "held");
}

TEST(a_referencer_keeps_objects_until_it_is_removed) {
    Node *held[2] = {new_node(), new_node()};
    KeelReferencer *referencer =
        keel_referencer_add(root, &(KeelReferencerDesc){.report = report_held, .context = held});
    assert_int_equal(surviving_nodes(), 2);
    keel_object_destroy(held[1]);
    assert_int_equal(surviving_nodes(), 1);
    assert_null(held[1]);
    keel_referencer_remove(referencer);
    assert_int_equal(surviving_nodes(), 0);
}

TEST(the_root_set_counts) {
    Node *node = rooted(rooted(new_node()));
    assert_true(keel_object_remove_root(node));
    assert_true(survives(node));
    assert_true(keel_object_remove_root(node));
    assert_false(keel_object_remove_root(node));
    assert_false(survives(node));
}

static Recipe *add_recipe(void) {
    Recipe *recipe = keel_object_new(root, Recipe);
    recipe->base.id = keel_name("soup");
    assert_true(keel_asset_add(&recipe->base, NULL));
    return recipe;
}

TEST(default_objects_and_assets_are_roots) {
    keel_class_default(root, Chest)->slot.item = new_node();
    add_recipe()->result = new_node();
    assert_int_equal(surviving_nodes(), 2);
}

TEST(what_lasts_as_long_as_the_heap_cannot_be_destroyed) {
    assert_panics("the root of its heap", keel_object_destroy(root));
    assert_panics("a default object", keel_object_destroy(keel_class_default(root, Node)));
    assert_panics("an asset", keel_object_destroy(add_recipe()));
}

TEST(an_object_keeps_its_outer_but_not_its_inner_objects) {
    Node *outer = keel_object_new(new_node(), Node);
    Node *inner = rooted(keel_object_new(outer, Node));
    keel_object_new(inner, Node);
    assert_int_equal(surviving_nodes(), 3);
    assert_ptr_equal(keel_object_outer(inner), outer);
}

TEST(a_survivor_moves_out_of_its_destroyed_outers) {
    Node *top = new_node();
    Node *middle = keel_object_new(top, Node);
    Node *bottom = keel_object_new(middle, Node);
    Node *first = rooted(keel_object_new(bottom, Node));
    Node *second = rooted(keel_object_new(bottom, Node));
    keel_object_destroy(middle);
    keel_object_destroy(bottom);
    assert_int_equal(surviving_nodes(), 3);
    assert_ptr_equal(keel_object_outer(first), top);
    assert_ptr_equal(keel_object_outer(second), top);
}

TEST(a_weak_handle_stays_null_when_its_slot_and_address_are_used_again) {
    Node *old = new_node();
    KeelWeakObject weak = keel_object_weak(old);
    keel_heap_collect(root, NULL);
    Node *node = NULL;
    for (int i = 0; i < 10000 && node != old; i++) {
        node = new_node();
    }
    assert_ptr_equal(node, old);
    KeelWeakObject again = keel_object_weak(node);
    assert_ptr_equal(again.slot, weak.slot);
    assert_ptr_equal(keel_weak_object_get(again), node);
    assert_null(keel_weak_object_get(weak));
}

TEST(all_begin_before_any_finishes_and_each_once) {
    Mortal *first = new_mortal(root, "a");
    first->partner = new_mortal(root, "b");
    first->partner->partner = first;
    Mortal *third = rooted(new_mortal(root, "c"));
    keel_heap_mark(root, NULL);
    expect_diary("begin b, begin a, ");
    assert_true(keel_heap_sweep(root, 1));
    expect_diary("finish b, ");
    keel_object_destroy(third);
    expect_diary("");
    keel_heap_collect(root, NULL);
    keel_heap_collect(root, NULL);
    expect_diary("finish a, begin c, finish c, ");
}

TEST(destroying_a_heap_ends_its_objects_whatever_their_stage) {
    Mortal *other_root = keel_heap_create(KEEL_TYPE(Mortal));
    keel_string_set(&other_root->label, "root");
    other_root->partner = keel_object_clone(other_root, new_mortal(other_root, "twin"));
    keel_referencer_add(
        other_root,
        &(KeelReferencerDesc){.name = "left", .report = report_held, .context = (Node *[2]){0}});
    keel_heap_mark(other_root, NULL);
    keel_heap_destroy(other_root);
    expect_diary("begin twin, finish twin, begin twin, begin root, finish twin, finish root, ");
}

static void leave_an_heir(Mortal *mortal) {
    assert_false(keel_object_is_valid(mortal));
    rooted(new_node());
}

TEST(a_destroy_hook_may_make_objects) {
    new_mortal(root, "a");
    new_node();
    during_begin = leave_an_heir;
    assert_int_equal(surviving_nodes(), 1);
    during_begin = NULL;
    assert_int_equal(surviving_nodes(), 1);
    expect_diary("begin a, finish a, ");
}

static void make_a_node(void) {
    new_node();
}

static void collect_again(Mortal *mortal) {
    keel_heap_collect(mortal, NULL);
}

static void make_an_inner(Mortal *mortal) {
    keel_object_new(mortal, Node);
}

TEST(a_hook_that_would_corrupt_the_heap_is_stopped) {
    assert_panics("keel_object_new: it cannot be called while references are being reported",
                  new_node(), (void)keel_object_new(root, Cache), during_report = make_a_node,
                  surviving_nodes());
    assert_panics("keel_heap_collect: it cannot be called from a destroy hook",
                  new_mortal(root, "a"), during_begin = collect_again, surviving_nodes());
    assert_panics("the outer has been collected", new_mortal(root, "a"),
                  during_begin = make_an_inner, surviving_nodes());
}

TEST(a_stale_or_foreign_reference_is_reported) {
    Node *holder = rooted(new_node());
    Node *forgotten = new_node();
    keel_heap_collect(root, NULL);
    assert_panics("no living object", holder->next = forgotten, surviving_nodes());
    assert_panics("a Node of another heap", holder->next = keel_heap_create(KEEL_TYPE(Node)),
                  surviving_nodes());
}

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

TEST(a_freed_object_is_poisoned) {
    Node *node = new_node();
    keel_heap_collect(root, NULL);
    assert_ptr_not_equal(new_node(), node);
#if defined(__SANITIZE_ADDRESS__)
    assert_true(__asan_address_is_poisoned(&node->number));
#endif
}

TEST(freeing_is_spread_over_frames_while_objects_are_made) {
    Node *kept = rooted(new_node());
    for (int i = 0; i < 200000; i++) {
        new_node();
    }
    keel_heap_mark(root, NULL);
    assert_int_equal(keel_heap_stats(root).unswept, 200000);
    size_t frames = 0;
    do {
        frames++;
        for (int i = 0; i < 1000; i++) {
            kept = kept->next = new_node();
        }
    } while (keel_heap_sweep(root, 0));
    assert_in_range(frames, 8, 17);
    assert_int_equal(keel_heap_stats(root).unswept, 0);
    assert_int_equal(surviving_nodes(), 1 + frames * 1000);
}

TEST(an_object_larger_than_a_page_is_traced_and_given_back) {
    keel_class_default(root, Giant);
    surviving_nodes();
    size_t bytes = keel_heap_stats(root).bytes;
    Giant *giant = rooted(keel_object_new(root, Giant));
    giant->last = new_node();
    assert_int_equal(surviving_nodes(), 1);
    assert_true(keel_heap_stats(root).bytes > bytes + sizeof(Giant));
    keel_object_remove_root(giant);
    assert_int_equal(surviving_nodes(), 0);
    assert_int_equal(keel_heap_stats(root).bytes, bytes);
}

TEST(why_alive_gives_a_shortest_chain_with_its_properties) {
    Chest *chest = rooted(keel_object_new(root, Chest));
    assert_true(keel_object_rename(chest, "Loot", NULL));
    Node *outer = new_node();
    Node *inner = keel_object_new(outer, Node);
    keel_array_resize(&chest->slots, 3);
    chest->slots.items[2].item = inner;
    chest->slot.item = new_node();
    chest->slot.item->next = inner;
    expect_text(keel_object_why_alive(outer), "the root set -> Chest \"Loot\"\n"
                                              "Chest.slots[2].item -> Node\n"
                                              "Node has the outer -> Node\n");
    keel_map_add(&chest->map, outer, NULL);
    expect_text(keel_object_why_alive(outer), "the root set -> Chest \"Loot\"\n"
                                              "Chest.map.keys[0] -> Node\n");
    keel_object_destroy(chest);
    expect_text(keel_object_why_alive(outer), "");
    expect_text(keel_object_why_alive(root), "the heap's root -> KeelObject\n");
}

TEST(why_alive_names_hooks_and_referencers) {
    BigCache *cache = keel_object_new(root, BigCache);
    cache->base.last = new_node();
    cache->slots[1].item = new_node();
    void *held[2] = {NULL, cache};
    keel_referencer_add(
        root, &(KeelReferencerDesc){.name = "the editor", .report = report_held, .context = held});
    expect_text(keel_object_why_alive(cache->base.last), "the editor reports held -> BigCache\n"
                                                         "BigCache reports cache->last -> Node\n");
    expect_text(keel_object_why_alive(cache->slots[1].item),
                "the editor reports held -> BigCache\n"
                "BigCache reports Slot.item -> Node\n");
}

TEST(an_object_is_made_by_the_name_of_its_class) {
    KeelError error;
    assert_true(keel_object_is(keel_object_new_by_name(root, "Chest", NULL), Chest));
    assert_null(keel_object_new_by_name(root, "Chset", &error));
    assert_contains(error.cause, "there is no class \"Chset\"; did you mean \"Chest\"?");
    assert_null(keel_object_new_by_name(root, "Slot", &error));
    assert_contains(error.cause, "Slot is not a class");
    assert_null(keel_object_new_by_name(root, NULL, NULL));
}

/// Each object of the chain is kept only if the one before it lives.
static void report_chain(void *context, KeelReferences *references, uint32_t round) {
    (void)round;
    void **chain = context;
    for (size_t i = 3; i > 0; i--) {
        if (keel_references_have_reached(references, chain[i - 1])) {
            keel_references_add(references, &chain[i]);
        }
    }
}

TEST(a_last_report_is_repeated_until_it_adds_nothing) {
    void *chain[4];
    for (size_t i = 0; i < KEEL_COUNT(chain); i++) {
        chain[i] = keel_object_new(root, Node);
    }
    KeelWeakObject last = keel_object_weak(chain[3]);
    keel_referencer_add(root, &(KeelReferencerDesc){.report_last = report_chain, .context = chain});
    keel_object_add_root(chain[0]);
    keel_heap_collect(root, NULL);
    assert_non_null(keel_weak_object_get(last));
    keel_object_remove_root(chain[0]);
    keel_heap_collect(root, NULL);
    assert_null(keel_weak_object_get(last));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_last_report_is_repeated_until_it_adds_nothing),
        HEAP_TEST(what_a_root_reaches_stays_in_place_and_the_rest_goes),
        HEAP_TEST(nothing_is_freed_until_a_collection),
        HEAP_TEST(an_unreachable_cycle_is_freed),
        HEAP_TEST(references_are_followed_through_structs_and_containers),
        HEAP_TEST(ignored_and_weak_references_keep_nothing),
        HEAP_TEST(references_to_a_destroyed_object_become_null),
        HEAP_TEST(a_destroyed_object_is_invalid_at_once_and_keeps_nothing),
        HEAP_TEST(a_hook_keeps_what_it_and_its_parent_report),
        HEAP_TEST(a_referencer_keeps_objects_until_it_is_removed),
        HEAP_TEST(the_root_set_counts),
        HEAP_TEST(default_objects_and_assets_are_roots),
        HEAP_TEST(what_lasts_as_long_as_the_heap_cannot_be_destroyed),
        HEAP_TEST(an_object_keeps_its_outer_but_not_its_inner_objects),
        HEAP_TEST(a_survivor_moves_out_of_its_destroyed_outers),
        HEAP_TEST(a_weak_handle_stays_null_when_its_slot_and_address_are_used_again),
        HEAP_TEST(all_begin_before_any_finishes_and_each_once),
        HEAP_TEST(destroying_a_heap_ends_its_objects_whatever_their_stage),
        HEAP_TEST(a_destroy_hook_may_make_objects),
        HEAP_TEST(a_hook_that_would_corrupt_the_heap_is_stopped),
        HEAP_TEST(a_stale_or_foreign_reference_is_reported),
        HEAP_TEST(a_freed_object_is_poisoned),
        HEAP_TEST(freeing_is_spread_over_frames_while_objects_are_made),
        HEAP_TEST(an_object_larger_than_a_page_is_traced_and_given_back),
        HEAP_TEST(why_alive_gives_a_shortest_chain_with_its_properties),
        HEAP_TEST(why_alive_names_hooks_and_referencers),
        HEAP_TEST(an_object_is_made_by_the_name_of_its_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
