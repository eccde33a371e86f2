// Faulty trees are refused at load, at the line of the fault.
#include "shorthand.h"
#include "stage.h"

KEEL_STRUCT(fragment)
typedef struct Wings {
    float span;
} Wings;

KEEL_CLASS(meta.read = Wings)
typedef struct Fly {
    KeelTreeTask base;
} Fly;

KEEL_CLASS(meta.write = Wnigs)
typedef struct Stumble {
    KeelTreeTask base;
} Stumble;

KEEL_CLASS(meta.read = Amount)
typedef struct Count {
    KeelTreeTask base;
} Count;

KEEL_CLASS()
typedef struct Sulk {
    KeelTreeEvaluator base;
} Sulk;

KEEL_FUNCTION(override = keel_tree_node_link)
static bool sulk_link(const Sulk *sulk, KeelTreeLinker *linker) {
    (void)sulk;
    (void)linker;
    return false;
}

KEEL_CLASS(meta.read = Stats)
typedef struct Cheat {
    KeelTreeTask base;
} Cheat;

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus cheat_enter(const Cheat *cheat, KeelTreeContext *context) {
    (void)cheat;
    keel_tree_write(context, Stats)->level = 99;
    return KEEL_TREE_RUNNING;
}

#define TASK(fields) "'root': {'tasks': [{" fields "}]}"
#define SET(fields) TASK("'$type': 'TreeSet'," fields)

/// The fault stands alone on the second line.
static void assert_refused(const char *tree, const char *more, const char *cause) {
    if (stage_try_content(stage_content(tree, more))) {
        fail_msg("this was taken: %s", tree);
    }
    assert_contains(stage.errors.items[0].cause, cause);
    if (stage.errors.items[0].line != 2) {
        fail_msg("line %u: %s", stage.errors.items[0].line, stage.errors.items[0].cause);
    }
    assert_contains(stage.errors.items[0].file, "trees.json");
    assert_null(keel_asset_find(stage.heap, KeelStateTree, "t"));
}

TEST(each_fault_has_its_line_and_cause) {
    // clang-format off
    static const char *const cases[][2] = {
        {ROOT(STATE(Work, TRANSITIONS("{'to':\n'Wrok'\n}"))), "no state \"Wrok\"; did you mean \"Work\"?"},
        {ROOT(STATE(x, TRANSITIONS("{'to':\n'$suceed'\n}"))), "did you mean \"$succeed\"?"},
        {ROOT(STATE(x, TRANSITIONS("\n{}\n"))), "has no target"},
        {ROOT(STATE(x, TRANSITIONS("{'to':\n'$next'\n}"))), "no next sibling"},
        {ROOT(STATE(x, TRANSITIONS("{'to': 'x', 'on':\n'event'\n}"))), "name the tag"},
        {ROOT(STATE(x, TRANSITIONS("{'to': 'x', 'event':\n'Bell'\n}"))), "needs \"on\": \"event\""},
        {ROOT(STATE(x, TRANSITIONS("{'to': 'x', 'delay':\n1\n}"))), "on a tick or an event can wait"},
        {ROOT(STATE(x, TRANSITIONS("{'to': 'x', 'on':\n'tik'\n}"))), "did you mean \"tick\"?"},
        {ROOT(STATE(x, "") ", {'name':\n'X'\n}"), "another state is also called"},
        {ROOT("\n{}\n"), "has no name"},
        {ROOT("{'name':\n'a/b'\n}"), "cannot have a /"},
        {ROOT(STATE(x, ", 'payload':\n'Amount'\n")), "needs an \"event\""},
        {"'root': {'tasks': [\nnull\n]}", "cannot be null"},
        {"'root': {'tasks': [" SAY(x, "") ", {'$type': 'Say', 'name':\n'x'\n}]}", "another node here"},
        {TASK("'$type': 'Say', 'name':\n'event'\n"), "cannot be called"},
        {TASK("'$type': 'Say', 'bind':\n{'in': 'Stats.title'}\n"), "\"Stats.title\" is a KeelString, but \"in\" takes a double"},
        {TASK("'$type': 'Say', 'bind':\n{'in': 'Stats.levle'}\n"), "did you mean \"level\"?"},
        {TASK("'$type': 'Say', 'bind':\n{'in': 'Stast.level'}\n"), "did you mean \"Stats\"?"},
        {TASK("'$type': 'Say', 'bind':\n{'in': ''}\n"), "is not the tree's parameters"},
        {TASK("'$type': 'Say', 'bind':\n{'': 'Stats.level'}\n"), "SayData has no field \"\""},
        {TASK("'$type': 'Say', 'bind':\n{'inn': 'Stats.level'}\n"), "did you mean \"in\"?"},
        {TASK("'$type': 'Say', 'bind':\n{'ticks': 'Stats.level'}\n"), "is an output"},
        {TASK("'$type': 'Say', 'bind':\n{'in': 'parameters.value'}\n"), "is not the tree's parameters"},
        {TASK("'$type': 'Say', 'bind':\n{'in': 'event.value'}\n"), "no event to bind to"},
        {TASK("'$type': 'TreePoll', 'bind':\n{'seconds': 'Stats.level'}\n"), "no data to bind"},
        {"'root': {'tasks': [" SAY(x, ", 'bind':\n{'in': 'y.ticks'}\n") "," SAY(y, "") "]}", "an earlier active task"},
        {ROOT(STATE(x, "") "," STATE_WITH(y, ", 'bind':\n{'in': 'x.ticks'}\n", "")), "an earlier active task"},
        {ROOT(STATE(x, CONDITIONS("{'$type': 'TreeAny'" CONDITIONS(ALWAYS ",\n{'$type': 'TreeCompare'}\n") "}"))), "the input \"left\" is not bound"},
        {ROOT(STATE(x, CONDITIONS("{'$type': 'TreeCompareName', 'bind': {'left': 'Stats.mood'}, 'right':\n'MOOD_ANGYR'\n}"))), "did you mean \"MOOD_ANGRY\"?"},
        {"'root': {'tasks': [\n{'$type': 'Stumble'}\n]}", "Stumble links \"Wnigs\", which is not a registered type; did you mean \"Wings\"?"},
        {"'evaluators': [\n{'$type': 'Sulk'}\n]", "Sulk failed to link"},
        {"'root': {'tasks': [\n{'$type': 'TreeSendEvent'}\n]}", "has no tag"},
        {"'root': {'tasks': [{'$type': 'Fly'}]}", "Wings"},
        {"'root': {'tasks': [{'$type': 'Count'}]}", "only on plain objects"},
        {SET("'target': 'Stats.level', 'value':\n'1.5'\n"), "1.5"},
        {SET("'target': 'Stats.tags', 'value':\n'[]'\n"), "use \"from\""},
        {SET("'target': 'Stats.level', 'from':\n'Stats.health'\n"), "is a float, but"},
        {SET("'value': '1', 'target':\n'Stats.rank'\n"), "no field \"rank\""},
        {"'root': {'subtree':\n'jbo'\n}, 'subtrees': [{'name': 'job'}]", "did you mean \"job\"?"},
        {"'root': {'tree':\n't'\n}", "leads back to itself"},
        {"'subtrees': [{'name': 'job', 'root': {'subtree':\n'job'\n}}]", "leads back to itself"},
        {"'subtrees': [{'name': 'job', 'root': {'transitions': [{'to':\n'x'\n}]}}]," ROOT(STATE(x, "")), "no state \"x\""},
        {"'subtrees': [{'name': 'job'}], 'root': {'children': [{'name': 'x'}], 'subtree':\n'job'\n}", "only one of"},
        {"'subtrees': [{'name': 'job'," PARAMETER(1) "}], 'root': {'subtree': 'job', 'parameters':\n{'$type': 'Spot'}\n}", "takes a Amount, not a Spot"},
    };
    // clang-format on
    for (size_t i = 0; i < KEEL_COUNT(cases); i++) {
        assert_refused(cases[i][0], NULL, cases[i][1]);
        assert_int_equal(stage.errors.count, 1);
    }
    assert_refused("'root': {'tree':\n'u'\n}",
                   "{'$type': 'StateTree', 'id': 'u', 'root': {'tree': 't'}}",
                   "in the linked tree \"u\", this link leads back to itself");
}

TEST(every_fault_is_reported_and_that_of_a_subtree_once) {
    assert_false(stage_try_content(stage_content(
        "'subtrees': [{'name': 'job', 'root': {'transitions': [{'to': 'nowhere'}]}}]," ROOT(
            STATE(x, ", 'subtree': 'job'") "," STATE(y, ", 'subtree': 'job'") "," STATE(
                z, TRANSITIONS(ON(tick, "elsewhere", "")))),
        NULL)));
    assert_int_equal(stage.errors.count, 2);
}

static void assert_too_large(KeelString *text, const char *limit) {
    assert_false(stage_try_content(stage_content(text->chars, NULL)));
    assert_contains(stage.errors.items[0].cause, limit);
    keel_string_free(text);
}

TEST(a_tree_past_a_limit_is_refused_with_the_limits_name) {
    KeelString text = keel_string("'root': ");
    for (int depth = 0; depth <= KEEL_TREE_MAX_DEPTH; depth++) {
        keel_string_append_format(&text, "{'name': 's%d', 'children': [", depth);
    }
    for (int depth = 0; depth <= KEEL_TREE_MAX_DEPTH; depth++) {
        keel_string_append(&text, "]}");
    }
    assert_too_large(&text, "KEEL_TREE_MAX_DEPTH");

    text = keel_string("'root': {'select': 'random', 'children': [");
    for (int i = 0; i <= KEEL_TREE_MAX_CHOICES; i++) {
        keel_string_append_format(&text, "{'name': 's%d'},", i);
    }
    keel_string_append(&text, "]}");
    assert_too_large(&text, "KEEL_TREE_MAX_CHOICES");

    // Each subtree links the next twice, so that a short file would make thousands of states.
    text = keel_string("'root': {'subtree': 's0'}, 'subtrees': [{'name': 's14'},");
    for (int i = 0; i < 14; i++) {
        keel_string_append_format(&text,
                                  "{'name': 's%d', 'root': {'children': [{'name': 'a', 'subtree': "
                                  "'s%d'}, {'name': 'b', 'subtree': 's%d'}]}},",
                                  i, i + 1, i + 1);
    }
    keel_string_append(&text, "]");
    assert_too_large(&text, "KEEL_TREE_MAX_STATES");
}

TEST(a_plain_object_refuses_to_start_without_its_context_data) {
    stage_load("{'$type': 'StateTree', 'id': 't', 'root': {'tasks': [" SAY(
        x, SHOWS("Amount.value")) "]}}");
    KeelStateTree *tree = keel_asset_find(stage.heap, KeelStateTree, "t");
    Puppet *puppet = keel_object_new(stage.heap, Puppet);
    KeelError error;
    assert_false(keel_tree_start(&puppet->agent, tree, &(KeelTreeOwner){puppet}, &error));
    assert_contains(error.cause, "needs a Amount");
    assert_int_equal(keel_tree_status(&puppet->agent), KEEL_TREE_STOPPED);

    KeelTreeOwner owner = {puppet, KEEL_VALUES(KEEL_VALUE(Amount, 4))};
    assert_true(keel_tree_start(&puppet->agent, tree, &owner, NULL));
    assert_string_equal(stage_run(0), "+x=4");
}

TEST(a_tree_made_in_code_whose_link_fails_refuses_to_start) {
    KeelStateTree *tree = keel_object_new(stage.heap, KeelStateTree);
    keel_array_add(&tree->evaluators, &keel_object_new(tree, Sulk)->base);
    Puppet *puppet = keel_object_new(stage.heap, Puppet);
    KeelError error;
    assert_false(keel_tree_start(&puppet->agent, tree, &(KeelTreeOwner){puppet}, &error));
    assert_contains(error.cause, "at evaluators[0]: Sulk failed to link");

    keel_array_clear(&tree->evaluators);
    keel_state_tree_changed(tree);
    assert_true(keel_tree_start(&puppet->agent, tree, &(KeelTreeOwner){puppet}, &error));
}

TEST(an_access_that_was_not_linked_stops_the_program) {
    stage_load(stage_content(TASK("'$type': 'Cheat'"), NULL));
    stage_open(NULL);
    stage_spawn();
    assert_panics("Cheat has not linked that access; add 'meta.write = Stats'", stage_run(1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_fault_has_its_line_and_cause),
        STAGE_TEST(every_fault_is_reported_and_that_of_a_subtree_once),
        STAGE_TEST(a_tree_past_a_limit_is_refused_with_the_limits_name),
        STAGE_TEST(a_plain_object_refuses_to_start_without_its_context_data),
        STAGE_TEST(a_tree_made_in_code_whose_link_fails_refuses_to_start),
        STAGE_TEST(an_access_that_was_not_linked_stops_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
