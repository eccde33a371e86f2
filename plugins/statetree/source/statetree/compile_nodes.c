// Compiles tasks, evaluators, considerations and conditions.
#include "compiler.h"

#include <keel/core/memory.h>

#include <math.h>
#include <string.h>

static TreeNode *add_node(Compiler *compiler, const TreeState *state, NodeKind kind) {
    TreeNode *node = KEEL_NEW(TreeNode);
    node->kind = kind;
    node->state = state;
    keel_array_add(&compiler->program->nodes, node);
    return node;
}

TreeNode *keel_tree_compile_parameters(Compiler *compiler, TreeState *scope, const KeelAny *value) {
    TreeNode *node = add_node(compiler, scope, NODE_PARAMETERS);
    node->initial = (KeelValue){value->data ? value->type : NULL, value->data};
    node->name = keel_name("parameters");
    node->key = keel_tree_join_names(compiler, scope->name, "parameters");
    keel_tree_assign_slot(compiler->program, node);
    return node;
}

static KeelValue find_data(Compiler *compiler, const TreeNode *node) {
    const KeelType *type = keel_object_type(node->object);
    const KeelProperty *data = keel_type_find_property(type, "data");
    if (!data) {
        return KEEL_NO_VALUE;
    }
    if (data->type->kind != KEEL_KIND_STRUCT) {
        keel_tree_refuse(compiler, "", "the field \"data\" of %s must be a struct, not a %s",
                         type->name, data->type->name);
        return KEEL_NO_VALUE;
    }
    if (node->kind == NODE_QUESTION && (data->type->size > KEEL_TREE_MAX_TEST_DATA ||
                                        data->type->alignment > KEEL_ALIGNOF(max_align_t))) {
        keel_tree_refuse(compiler, "",
                         "%s is larger than KEEL_TREE_MAX_TEST_DATA (%d bytes), or over-aligned",
                         data->type->name, KEEL_TREE_MAX_TEST_DATA);
    }
    return keel_property_get(data, node->object);
}

/// Null, with a problem, for a null object.
static TreeNode *compile_node(Compiler *compiler, Site site, NodeKind kind, KeelTreeNode *object) {
    if (!object) {
        keel_tree_refuse(compiler, "", "a node cannot be null; remove it");
        return NULL;
    }
    TreeNode *node = add_node(compiler, site.state, kind);
    node->object = object;
    node->name = object->name;
    node->initial = find_data(compiler, node);
    keel_tree_compile_bindings(compiler, site, node, object->bind.keys, object->bind.values,
                               object->bind.count);
    keel_tree_link_node(compiler, node);
    return node;
}

static void check_name(Compiler *compiler, const TreeNode *node) {
    const char *text = keel_name_chars(node->name);
    if (strpbrk(text, "./#") || keel_name_equal(node->name, keel_name("parameters")) ||
        keel_name_equal(node->name, keel_name("event"))) {
        keel_tree_refuse(compiler, "name",
                         "a node cannot be called \"parameters\" or \"event\", or have . / or #");
        return;
    }
    for (size_t i = 0; *text && i < node->state->nodes.count; i++) {
        if (keel_name_equal(node->state->nodes.items[i]->name, node->name)) {
            keel_tree_refuse(compiler, "name",
                             "another node here is also called \"%s\"; rename one", text);
        }
    }
}

/// Its name or else its class, with a number if that is taken.
static KeelName key_of(Compiler *compiler, const TreeNode *node) {
    KeelName base = keel_name_is_none(node->name) ? keel_name(keel_object_type(node->object)->name)
                                                  : node->name;
    size_t namesakes = 0;
    for (size_t i = 0; i < node->state->nodes.count; i++) {
        const TreeNode *other = node->state->nodes.items[i];
        namesakes += keel_name_equal(base, keel_name_is_none(other->name)
                                               ? keel_name(keel_object_type(other->object)->name)
                                               : other->name);
    }
    KeelString last = keel_string(keel_name_chars(base));
    if (namesakes > 0) {
        keel_string_append_format(&last, "#%zu", namesakes + 1);
    }
    KeelName key = keel_tree_join_names(compiler, node->state->name, last.chars);
    keel_string_free(&last);
    return key;
}

static void resolve_calls(TreeNode *node) {
    const KeelType *type = keel_object_type(node->object);
    if (node->kind == NODE_QUESTION) {
        node->tick = keel_function_resolve(type, "keel_tree_consideration_score");
    } else if (node->kind == NODE_EVALUATOR) {
        node->enter = keel_function_resolve(type, "keel_tree_evaluator_start");
        node->tick = keel_function_resolve(type, "keel_tree_evaluator_tick");
        node->exit = keel_function_resolve(type, "keel_tree_evaluator_stop");
    } else {
        const KeelTreeTask *task = (const KeelTreeTask *)node->object;
        node->enter = keel_function_resolve(type, "keel_tree_task_enter");
        node->tick = keel_function_resolve(type, "keel_tree_task_tick");
        node->completed = keel_function_resolve(type, "keel_tree_task_completed");
        node->exit = keel_function_resolve(type, "keel_tree_task_exit");
        node->every_frame = task->every_frame;
        node->sustained = task->sustained;
        node->background = task->background;
    }
}

static void place_node(Compiler *compiler, TreeState *state, TreeNode *node) {
    resolve_calls(node);
    if (node->kind == NODE_QUESTION) {
        keel_array_add(&state->considerations, node);
        return;
    }
    const KeelTreeSet *set = keel_object_cast(node->object, KeelTreeSet);
    if (set) {
        keel_tree_compile_set(compiler, (Site){.state = state}, node, set);
    }
    check_name(compiler, node);
    node->key = key_of(compiler, node);
    keel_tree_assign_slot(compiler->program, node);
    keel_array_add(&state->nodes, node);
}

void keel_tree_compile_nodes(Compiler *compiler, TreeState *state, NodeKind kind, const char *field,
                             const void *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        KeelTreeNode *object;
        memcpy(&object, (const char *)objects + i * sizeof object, sizeof object);
        size_t length = keel_tree_descend(compiler, field, i);
        TreeNode *node = compile_node(compiler, (Site){.state = state}, kind, object);
        if (node) {
            place_node(compiler, state, node);
        }
        keel_tree_ascend(compiler, length);
    }
}

/// Where to go on from a condition, by its answer.
typedef struct Jumps {
    int32_t if_false, if_true;
} Jumps;

/// A list of conditions that is being compiled, from the last to the first.
typedef struct TestWriter {
    Compiler *compiler;
    Site site;
    Tests tests;
} TestWriter;

static int32_t write_group(TestWriter *writer, KeelTreeCondition *const *conditions, size_t count,
                           bool needs_all, Jumps jumps);

/// Every relation to a constant is a range of floats, or all that lies outside one.
static void simplify_comparison(Test *test, const KeelTreeCompare *compare) {
    const Binding *binding = test->node->bindings.items;
    float right = (float)compare->data.right;
    if (test->node->bindings.count != 1 || binding->from.type != KEEL_TYPE(float) ||
        !isfinite(right)) {
        return;
    }
    *test = (Test){{test->next[0], test->next[1]}, NULL, binding->from, right, right};
    switch (compare->is) {
    case KEEL_TREE_IS_UNEQUAL:
        *test = (Test){{test->next[1], test->next[0]}, NULL, binding->from, right, right};
        break;
    case KEEL_TREE_IS_BELOW:
        test->high = nextafterf(right, -INFINITY);
        // fall through
    case KEEL_TREE_IS_AT_MOST:
        test->low = -INFINITY;
        break;
    case KEEL_TREE_IS_ABOVE:
        test->low = nextafterf(right, INFINITY);
        // fall through
    case KEEL_TREE_IS_AT_LEAST:
        test->high = INFINITY;
        break;
    case KEEL_TREE_IS_EQUAL:
        break;
    }
}

/// Each of these gives the index of the test to start with, or a verdict.
static int32_t write_condition(TestWriter *writer, KeelTreeCondition *condition, Jumps jumps) {
    if (condition && condition->invert) {
        jumps = (Jumps){jumps.if_true, jumps.if_false};
    }
    const KeelTreeAll *all = keel_object_cast(condition, KeelTreeAll);
    const KeelTreeAny *any = keel_object_cast(condition, KeelTreeAny);
    TreeNode *node =
        compile_node(writer->compiler, writer->site, NODE_QUESTION, (KeelTreeNode *)condition);
    if (all) {
        return write_group(writer, all->conditions.items, all->conditions.count, true, jumps);
    }
    if (any) {
        return write_group(writer, any->conditions.items, any->conditions.count, false, jumps);
    }
    Test test = {.next = {jumps.if_false, jumps.if_true}, .node = node};
    if (node) {
        const KeelType *type = keel_object_type(node->object);
        node->tick = keel_function_resolve(type, "keel_tree_condition_test");
        if (type == KEEL_TYPE(KeelTreeCompare)) {
            simplify_comparison(&test, (const KeelTreeCompare *)node->object);
        }
    }
    keel_array_add(&writer->tests, test);
    return (int32_t)writer->tests.count - 1;
}

static int32_t write_group(TestWriter *writer, KeelTreeCondition *const *conditions, size_t count,
                           bool needs_all, Jumps jumps) {
    int32_t start = needs_all || count == 0 ? jumps.if_true : jumps.if_false;
    for (size_t i = count; i-- > 0;) {
        size_t length = keel_tree_descend(writer->compiler, "conditions", i);
        start = write_condition(writer, conditions[i],
                                needs_all ? (Jumps){jumps.if_false, start}
                                          : (Jumps){start, jumps.if_true});
        keel_tree_ascend(writer->compiler, length);
    }
    return start;
}

Tests keel_tree_compile_conditions(Compiler *compiler, Site site,
                                   KeelTreeCondition *const *conditions, size_t count) {
    static const float anything;
    TestWriter writer = {compiler, site, {0}};
    int32_t start = write_group(&writer, conditions, count, true, (Jumps){TEST_FAILS, TEST_PASSES});
    // An empty group at the front has written nothing, and only jumps.
    if (start != (int32_t)writer.tests.count - 1) {
        Location nowhere = {.origin = ORIGIN_CONSTANT, .constant = &anything};
        keel_array_add(&writer.tests, (Test){.next = {start, start}, .left = nowhere});
    }
    return writer.tests;
}
