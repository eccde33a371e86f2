// Compiles the hierarchy of states, and copies in the trees that it links.
#include "compiler.h"

#include <keel/core/memory.h>
#include <keel/core/suggest.h>

#include <string.h>

static void compile_state(Compiler *compiler, TreeState *parent, const KeelTreeState *source);

static TreeState *add_state(Compiler *compiler, TreeState *parent, KeelName name, bool is_scope) {
    Program *program = compiler->program;
    TreeState *state = KEEL_NEW(TreeState);
    *state = (TreeState){.name = name, .parent = parent, .is_scope = is_scope};
    state->index = (uint32_t)program->states.count;
    state->scope = is_scope ? state : parent->scope;
    if (parent) {
        state->depth = parent->depth + 1;
        state->disabled = parent->disabled;
        memcpy(state->lineage, parent->lineage, state->depth * sizeof *state->lineage);
        if (parent->children.count > 0) {
            program->states.items[keel_array_last(&parent->children)->index]->next_sibling = state;
        }
        keel_array_add(&parent->children, state);
    }
    state->lineage[state->depth] = state;
    keel_array_add(&program->states, state);
    return state;
}

/// A state's transitions wait until every state that they may name exists.
static void compile_all_routes(Compiler *compiler, const TreeState *state,
                               const KeelTreeState *source) {
    keel_tree_compile_routes(compiler, compiler->program->states.items[state->index], source);
    for (size_t i = 0; i < source->children.count; i++) {
        size_t length = keel_tree_descend(compiler, "children", i);
        compile_all_routes(compiler, state->children.items[i], &source->children.items[i]);
        keel_tree_ascend(compiler, length);
    }
}

/// The path must lead to the scope's asset or subtree.
static void compile_scope(Compiler *compiler, const Scope *scope) {
    const Scope *outer = compiler->scope;
    const KeelStateTree *asset = scope->asset;
    compiler->scope = scope;
    if (scope->asset_scope == scope) {
        keel_tree_compile_nodes(compiler, scope->state, NODE_EVALUATOR, "evaluators",
                                asset->evaluators.items, asset->evaluators.count);
        keel_tree_compile_nodes(compiler, scope->state, NODE_TASK, "tasks", asset->tasks.items,
                                asset->tasks.count);
    }
    size_t length = keel_tree_descend(compiler, "root", KEEL_NOT_FOUND);
    compile_state(compiler, scope->state, scope->root);
    if (!compiler->is_too_large) {
        compile_all_routes(compiler, scope->state->children.items[0], scope->root);
    }
    keel_tree_ascend(compiler, length);
    compiler->scope = outer;
}

static void compile_subtree(Compiler *compiler, TreeState *state, const KeelSubtree *subtree) {
    const Scope *outer = compiler->scope;
    KeelString outer_path = compiler->path;
    compiler->path = (KeelString){0};
    keel_tree_descend(compiler, "subtrees", (size_t)(subtree - outer->asset->subtrees.items));
    compile_scope(compiler,
                  &(Scope){outer, outer->asset_scope, outer->asset, &subtree->root, state});
    keel_string_free(&compiler->path);
    compiler->path = outer_path;
}

static void compile_other_asset(Compiler *compiler, TreeState *state, KeelStateTree *asset) {
    size_t length = keel_tree_descend(compiler, "tree", KEEL_NOT_FOUND);
    KeelString outer_path = compiler->path;
    const char *outer_link = compiler->link_path;
    compiler->path = (KeelString){0};
    compiler->link_path = outer_link ? outer_link : outer_path.chars;
    Scope scope = {compiler->scope, &scope, asset, &asset->root, state};
    compile_scope(compiler, &scope);
    keel_string_free(&compiler->path);
    compiler->path = outer_path;
    compiler->link_path = outer_link;
    keel_tree_ascend(compiler, length);
}

static const KeelSubtree *find_subtree(Compiler *compiler, KeelName name) {
    const KeelStateTree *asset = compiler->scope->asset;
    KeelSuggestion suggestion = {.wanted = keel_name_chars(name)};
    for (size_t i = 0; i < asset->subtrees.count; i++) {
        if (keel_name_equal(asset->subtrees.items[i].name, name)) {
            return &asset->subtrees.items[i];
        }
        keel_suggestion_consider(&suggestion, keel_name_chars(asset->subtrees.items[i].name));
    }
    keel_tree_refuse(compiler, "subtree", "there is no subtree \"%s\"%s", suggestion.wanted,
                     keel_suggestion_text(&suggestion));
    return NULL;
}

static bool check_not_circular(Compiler *compiler, const KeelTreeState *root, const char *field) {
    for (const Scope *scope = compiler->scope; scope; scope = scope->outer) {
        if (scope->root == root) {
            return keel_tree_refuse(compiler, field, "this link leads back to itself; remove it");
        }
    }
    return true;
}

/// Its bindings see what the linking state's tasks see.
static void pass_parameters(Compiler *compiler, TreeState *scope, const KeelAny *own,
                            const KeelTreeState *source) {
    const KeelAny *given = &source->parameters;
    if (!own->type && (given->type || source->bind.count > 0)) {
        keel_tree_refuse(compiler, given->type ? "parameters" : "bind",
                         "what it links has no parameters");
    } else if (given->type && given->type != own->type) {
        keel_tree_refuse(compiler, "parameters", "what it links takes a %s, not a %s",
                         own->type->name, given->type->name);
    }
    if (own->type) {
        TreeNode *node =
            keel_tree_compile_parameters(compiler, scope, given->type == own->type ? given : own);
        keel_tree_compile_bindings(compiler, (Site){.state = scope->parent}, node,
                                   source->bind.keys, source->bind.values, source->bind.count);
        keel_array_add(&scope->nodes, node);
    }
}

static void compile_link(Compiler *compiler, TreeState *state, const KeelTreeState *source) {
    const char *field = source->tree ? "tree" : "subtree";
    if (source->children.count > 0 || (source->tree && !keel_name_is_none(source->subtree))) {
        keel_tree_refuse(compiler, field, "a state has only one of children, subtree and tree");
        return;
    }
    const KeelSubtree *subtree = source->tree ? NULL : find_subtree(compiler, source->subtree);
    if (source->tree) {
        keel_array_add(&compiler->program->linked, source->tree);
    } else if (!subtree) {
        return;
    }
    if (!check_not_circular(compiler, subtree ? &subtree->root : &source->tree->root, field)) {
        return;
    }
    TreeState *scope =
        add_state(compiler, state, keel_tree_join_names(compiler, state->name, ""), true);
    keel_map_add(&compiler->program->states_by_name, scope->name, scope);
    pass_parameters(compiler, scope, subtree ? &subtree->parameters : &source->tree->parameters,
                    source);
    if (subtree) {
        compile_subtree(compiler, scope, subtree);
    } else {
        compile_other_asset(compiler, scope, source->tree);
    }
}

static KeelName name_state(Compiler *compiler, const TreeState *parent, KeelName given) {
    const char *text =
        keel_name_is_none(given) && parent->is_scope ? "Root" : keel_name_chars(given);
    if (!*text) {
        keel_tree_refuse(compiler, "", "the state has no name; give it one");
    } else if (*text == '$' || strchr(text, '/')) {
        keel_tree_refuse(compiler, "name", "a state's name cannot have a / or start with $");
    }
    const TreeState *link = parent->scope->parent;
    KeelName name = keel_tree_join_names(compiler, link ? link->name : (KeelName){0}, text);
    if (*text && !keel_name_is_none(name) && keel_tree_find_state(compiler->program, name)) {
        keel_tree_refuse(compiler, "name", "another state is also called \"%s\"; rename one", text);
    }
    return name;
}

static bool has_room(Compiler *compiler, const TreeState *parent) {
    size_t depth = 1;
    for (const TreeState *above = parent; above; above = above->parent) {
        depth += !above->is_scope;
    }
    if (compiler->is_too_large) {
        return false;
    }
    if (depth > KEEL_TREE_MAX_DEPTH) {
        keel_tree_refuse(compiler, "", "states nest deeper than KEEL_TREE_MAX_DEPTH (%d)",
                         KEEL_TREE_MAX_DEPTH);
    } else if (compiler->program->states.count > KEEL_TREE_MAX_STATES) {
        keel_tree_refuse(compiler, "", "the tree has more than KEEL_TREE_MAX_STATES (%d) states",
                         KEEL_TREE_MAX_STATES);
    } else {
        return true;
    }
    compiler->is_too_large = true;
    return false;
}

static void compile_children(Compiler *compiler, TreeState *state, const KeelTreeState *source) {
    bool is_by_lot =
        source->select >= KEEL_TREE_SELECT_RANDOM && source->select <= KEEL_TREE_SELECT_WEIGHTED;
    if (is_by_lot && source->children.count > KEEL_TREE_MAX_CHOICES) {
        keel_tree_refuse(compiler, "select",
                         "it chooses among more than KEEL_TREE_MAX_CHOICES (%d) children",
                         KEEL_TREE_MAX_CHOICES);
    }
    for (size_t i = 0; i < source->children.count; i++) {
        size_t length = keel_tree_descend(compiler, "children", i);
        compile_state(compiler, state, &source->children.items[i]);
        keel_tree_ascend(compiler, length);
    }
}

/// A leaf with only background tasks would never complete.
static void bring_tasks_forward(TreeState *state) {
    bool all_background = state->children.count == 0 && state->nodes.count > 0;
    for (size_t i = 0; i < state->nodes.count; i++) {
        all_background &= state->nodes.items[i]->background;
    }
    for (size_t i = 0; all_background && i < state->nodes.count; i++) {
        state->nodes.items[i]->background = false;
    }
    state->waits_for_all |= all_background;
}

static void compile_state(Compiler *compiler, TreeState *parent, const KeelTreeState *source) {
    if (!has_room(compiler, parent)) {
        return;
    }
    TreeState *state =
        add_state(compiler, parent, name_state(compiler, parent, source->name), false);
    keel_map_add(&compiler->program->states_by_name, state->name, state);
    state->disabled |= source->disabled;
    state->waits_for_all = source->wait_for_all;
    state->selection = source->select;
    state->weight = source->weight;
    state->event = keel_tree_compile_event(compiler, source->event, source->payload);
    state->tests = keel_tree_compile_conditions(compiler, (Site){.state = state},
                                                source->conditions.items, source->conditions.count);
    keel_tree_compile_nodes(compiler, state, NODE_QUESTION, "utility", source->utility.items,
                            source->utility.count);
    keel_tree_compile_nodes(compiler, state, NODE_TASK, "tasks", source->tasks.items,
                            source->tasks.count);
    compile_children(compiler, state, source);
    if (source->tree || !keel_name_is_none(source->subtree)) {
        compile_link(compiler, state, source);
    } else if (source->parameters.type || source->bind.count > 0) {
        keel_tree_refuse(compiler, source->parameters.type ? "parameters" : "bind",
                         "only a state with a subtree or a tree passes parameters");
    }
    bring_tasks_forward(state);
}

static void add_own_parameters(Compiler *compiler, TreeState *scope, const KeelAny *parameters) {
    if (parameters->type) {
        TreeNode *node = keel_tree_compile_parameters(compiler, scope, parameters);
        keel_array_add(&scope->nodes, node);
    }
}

/// Compiles each as if a state of its own linked it, for the sake of the problems.
static void check_subtrees(Compiler *compiler, const Scope *own) {
    compiler->scope = own;
    for (size_t i = 0; i < own->asset->subtrees.count && !compiler->is_too_large; i++) {
        const KeelSubtree *subtree = &own->asset->subtrees.items[i];
        size_t length = keel_tree_descend(compiler, "subtrees", i);
        if (keel_name_is_none(subtree->name)) {
            keel_tree_refuse(compiler, "", "the subtree has no name; give it one");
        } else if (find_subtree(compiler, subtree->name) != subtree) {
            keel_tree_refuse(compiler, "name", "another subtree is also called \"%s\"; rename one",
                             keel_name_chars(subtree->name));
        }
        KeelString name = keel_string_format("$%zu", i);
        TreeState *link = add_state(compiler, own->state, keel_name(name.chars), false);
        TreeState *scope = add_state(compiler, link, link->name, true);
        add_own_parameters(compiler, scope, &subtree->parameters);
        compile_subtree(compiler, scope, subtree);
        keel_string_free(&name);
        keel_tree_ascend(compiler, length);
    }
}

Program *keel_tree_compile(const KeelStateTree *tree, bool checks_all) {
    Program *program = KEEL_NEW(Program);
    program->tree = (KeelStateTree *)tree;
    Compiler compiler = {.program = program};
    Scope own = {NULL, &own, tree, &tree->root, add_state(&compiler, NULL, (KeelName){0}, true)};
    add_own_parameters(&compiler, own.state, &tree->parameters);
    compile_scope(&compiler, &own);
    if (checks_all) {
        check_subtrees(&compiler, &own);
    } else if (program->problems.list.count == 0) {
        keel_tree_flatten(program);
    }
    keel_string_free(&compiler.path);
    return program;
}
