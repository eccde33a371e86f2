#include "support/test.h"

#include <keel/core/gameplay_tag.h>
#include <keel/core/random.h>
#include <keel/core/tasks.h>

#include <stdio.h>
#include <string.h>

static const char *const TEXTS[] = {"A", "A.B", "A.B.C", "A.Bc", "Ab", "D", "D.B"};

static KeelGameplayTag tag(const char *text) {
    KeelGameplayTag registered = {0};
    assert_true(keel_gameplay_tag_register(text, &registered, NULL));
    return registered;
}

static bool model_has(const KeelGameplayTags *tags, KeelGameplayTag wanted, bool exact) {
    size_t length = keel_name_length(wanted.name);
    bool found = false;
    for (size_t i = 0; i < tags->count; i++) {
        const char *text = keel_name_chars(tags->items[i].name);
        found |= strncmp(text, keel_name_chars(wanted.name), length) == 0 &&
                 (text[length] == '\0' || (!exact && text[length] == '.'));
    }
    return found;
}

static size_t model_count(const KeelGameplayTags *tags, const KeelGameplayTags *wanted,
                          bool exact) {
    size_t count = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        count += model_has(tags, wanted->items[i], exact);
    }
    return count;
}

static bool model_matches(const KeelGameplayTagQuery *query, const KeelGameplayTags *tags) {
    size_t holding = model_count(tags, &query->tags, query->exact);
    for (size_t i = 0; i < query->queries.count; i++) {
        holding += model_matches(&query->queries.items[i], tags);
    }
    if (query->kind == KEEL_TAG_QUERY_ALL) {
        return holding == query->tags.count + query->queries.count;
    }
    return (holding > 0) == (query->kind == KEEL_TAG_QUERY_ANY);
}

static KeelGameplayTags random_tags(KeelRandom *random, int32_t most) {
    KeelGameplayTags tags = {0};
    for (int32_t i = keel_random_int(random, 0, most); i > 0; i--) {
        keel_array_add(&tags, tag(TEXTS[keel_random_below(random, KEEL_COUNT(TEXTS))]));
    }
    return tags;
}

static KeelGameplayTagQuery random_query(KeelRandom *random, int32_t depth) {
    KeelGameplayTagQuery query = {.kind = (KeelGameplayTagQueryKind)keel_random_below(random, 3)};
    query.exact = keel_random_chance(random, 0.5);
    query.tags = random_tags(random, 2);
    for (int32_t i = keel_random_int(random, 0, depth); i > 0; i--) {
        keel_array_add(&query.queries, random_query(random, depth - 1));
    }
    return query;
}

TEST(a_tag_matches_its_parents_but_not_its_children) {
    assert_true(keel_gameplay_tag_matches(tag("A.B.C"), tag("A")));
    assert_true(keel_gameplay_tag_matches(tag("A.B"), tag("a.b")));
    assert_false(keel_gameplay_tag_matches(tag("A"), tag("A.B")));
    assert_false(keel_gameplay_tag_matches(tag("A.Bc"), tag("A.B")));
    assert_true(keel_gameplay_tag_matches_exact(tag("A.B"), tag("A.B")));
    assert_false(keel_gameplay_tag_matches_exact(tag("A.B"), tag("A")));
}

TEST(registering_a_tag_registers_its_parents) {
    assert_false(keel_gameplay_tag_is_valid(keel_gameplay_tag_find("Status")));
    KeelGameplayTag parent = keel_gameplay_tag_parent(tag("Status.Fire.Burning"));
    assert_true(keel_gameplay_tag_matches_exact(parent, keel_gameplay_tag_find("status.fire")));
    parent = keel_gameplay_tag_parent(parent);
    assert_true(keel_gameplay_tag_matches_exact(parent, keel_gameplay_tag_find("Status")));
    assert_false(keel_gameplay_tag_is_valid(keel_gameplay_tag_parent(parent)));
}

TEST(an_unregistered_tag_matches_nothing_not_even_itself) {
    KeelGameplayTag only_a_name = {keel_name("A.Unregistered")};
    KeelGameplayTag invalid[] = {only_a_name, keel_gameplay_tag_find("A.Unregistered"),
                                 keel_gameplay_tag_find(NULL)};
    for (size_t i = 0; i < KEEL_COUNT(invalid); i++) {
        assert_false(keel_gameplay_tag_is_valid(invalid[i]));
        assert_false(keel_gameplay_tag_matches(invalid[i], invalid[i]));
        assert_false(keel_gameplay_tag_matches_exact(invalid[i], invalid[i]));
        assert_false(keel_gameplay_tag_matches(invalid[i], tag("A")));
        assert_false(keel_gameplay_tag_matches(tag("A"), invalid[i]));
    }
}

TEST(a_malformed_tag_is_refused_and_registers_no_parent) {
    char long_text[KEEL_NAME_MAX_LENGTH + 2] = "";
    memset(long_text, 'x', KEEL_NAME_MAX_LENGTH + 1);
    const char *cases[][2] = {{"", "cannot be empty"},  {".Bad", "empty part"},
                              {"Bad.", "empty part"},   {"Bad..B", "empty part"},
                              {"Bad.B C", "at byte 6"}, {"Bad.B,C", "at byte 6"},
                              {"Bad.\"", "at byte 5"},  {long_text, "limit of 1023 bytes"}};
    size_t names = keel_name_count();
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        KeelError error;
        assert_false(keel_gameplay_tag_register(cases[i][0], NULL, &error));
        assert_contains(error.cause, cases[i][1]);
    }
    assert_int_equal(keel_name_count(), names);
    assert_true(keel_gameplay_tag_check(long_text + 1, NULL));
    assert_true(keel_gameplay_tag_check("Zustand.Überhitzt", NULL));
}

TEST(containers_and_queries_agree_with_a_naive_model) {
    KeelRandom random = keel_random_seed(1);
    for (size_t i = test_size(3000, 300000); i > 0; i--) {
        KeelGameplayTags tags = random_tags(&random, 4);
        KeelGameplayTagQuery query = random_query(&random, 3);
        const KeelGameplayTags *wanted = &query.tags;
        size_t held = model_count(&tags, wanted, false);
        size_t exactly = model_count(&tags, wanted, true);
        KeelGameplayTag one = tag(TEXTS[i % KEEL_COUNT(TEXTS)]);
        assert_int_equal(keel_gameplay_tags_has(&tags, one), model_has(&tags, one, false));
        assert_int_equal(keel_gameplay_tags_has_exact(&tags, one), model_has(&tags, one, true));
        assert_int_equal(keel_gameplay_tags_has_any(&tags, wanted), held > 0);
        assert_int_equal(keel_gameplay_tags_has_all(&tags, wanted), held == wanted->count);
        assert_int_equal(keel_gameplay_tags_has_any_exact(&tags, wanted), exactly > 0);
        assert_int_equal(keel_gameplay_tags_has_all_exact(&tags, wanted), exactly == wanted->count);
        assert_int_equal(keel_gameplay_tag_query_matches(&query, &tags),
                         model_matches(&query, &tags));
        keel_gameplay_tag_query_free(&query);
        keel_array_free(&tags);
    }
}

TEST(queries_nest_deeper_than_a_stack_could) {
    KeelGameplayTagQuery query = {0};
    KeelGameplayTagQuery *innermost = &query;
    for (int depth = 0; depth < 100001; depth++) {
        innermost->kind = KEEL_TAG_QUERY_NONE;
        keel_array_reserve(&innermost->queries, 1);
        innermost = keel_array_add_zeroed(&innermost->queries);
    }
    KeelGameplayTags none = {0};
    assert_false(keel_gameplay_tag_query_matches(&query, &none));
    keel_array_add(&innermost->tags, tag("A"));
    assert_true(keel_gameplay_tag_query_matches(&query, &none));
    keel_gameplay_tag_query_free(&query);
}

static void register_and_match(void *context, size_t index,
                               uint32_t worker __attribute__((unused))) {
    char text[48];
    snprintf(text, sizeof text, "Race.Group%zu.Tag%zu", index % 50, index % 200);
    KeelGameplayTag registered = {0};
    ((bool *)context)[index] =
        keel_gameplay_tag_register(text, &registered, NULL) &&
        keel_gameplay_tag_matches(registered, keel_gameplay_tag_find("Race"));
}

TEST(threads_may_register_the_same_tags_at_once) {
    bool matched[4000] = {0};
    KeelTasks *tasks = keel_tasks_create(&(KeelTasksDesc){.threads = 4});
    keel_tasks_for(tasks, KEEL_COUNT(matched), register_and_match, matched);
    keel_tasks_destroy(tasks);
    assert_null(memchr(matched, false, sizeof matched));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tag_matches_its_parents_but_not_its_children),
        cmocka_unit_test(registering_a_tag_registers_its_parents),
        cmocka_unit_test(an_unregistered_tag_matches_nothing_not_even_itself),
        cmocka_unit_test(a_malformed_tag_is_refused_and_registers_no_parent),
        cmocka_unit_test(containers_and_queries_agree_with_a_naive_model),
        cmocka_unit_test(queries_nest_deeper_than_a_stack_could),
        cmocka_unit_test(threads_may_register_the_same_tags_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
