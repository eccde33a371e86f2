// Keeps each asset's program, and notices when it is out of date.
#include "program.h"

#include <keel/core/memory.h>
#include <keel/engine/engine.h>
#include <keel/object/collector.h>

/// A linked tree, and what its `compiled` was when its states were copied.
KEEL_STRUCT()
typedef struct KeelTreeIngredient {
    KeelStateTree *tree;
    KeelObject *compiled;
} KeelTreeIngredient;

/// Owns a program. Loading an asset again clears the field that points here.
KEEL_CLASS()
typedef struct KeelCompiledTree {
    KeelObject base;
    uint64_t revision;
    bool is_stale;
    KEEL_ARRAY(KeelTreeIngredient) ingredients;
    KEEL_PROPERTY(ignore)
    Program *program;
} KeelCompiledTree;

KEEL_FUNCTION(override = keel_object_finish_destroy)
static void free_compiled_tree(KeelCompiledTree *compiled) {
    keel_tree_program_free(compiled->program);
}

// A program points into its trees, which a tool may have edited in place.
KEEL_FUNCTION(hidden)
static void keel_compiled_tree_follow_reload(KeelCompiledTree *compiled) {
    compiled->is_stale = true;
}

KEEL_FUNCTION(override = keel_asset_validate)
static void validate_tree(const KeelStateTree *tree, KeelAssetProblems *problems) {
    Program *program = keel_tree_compile(tree, true);
    keel_array_append(&problems->list, program->problems.list.items, program->problems.list.count);
    keel_array_clear(&program->problems.list);
    keel_tree_program_free(program);
}

static bool is_current(const KeelCompiledTree *compiled, const KeelStateTree *tree) {
    bool current = compiled && !compiled->is_stale && compiled->program &&
                   compiled->program->tree == tree && compiled->revision == keel_type_revision();
    for (size_t i = 0; current && i < compiled->ingredients.count; i++) {
        KeelTreeIngredient ingredient = compiled->ingredients.items[i];
        current = ingredient.tree && ingredient.tree->compiled == ingredient.compiled;
    }
    return current;
}

const Program *keel_tree_program(KeelStateTree *tree) {
    KeelCompiledTree *compiled = (KeelCompiledTree *)tree->compiled;
    if (is_current(compiled, tree)) {
        return compiled->program;
    }
    compiled = keel_object_new(tree, KeelCompiledTree);
    Program *program = compiled->program = keel_tree_compile(tree, false);
    compiled->revision = keel_type_revision();
    KeelEngine *engine = keel_engine_of(tree);
    if (engine) {
        keel_multicast_add(&engine->reloaded, compiled, keel_compiled_tree_follow_reload);
    }
    tree->compiled = &compiled->base; // First, since an invalid tree may link itself.
    for (size_t i = 0; i < program->linked.count; i++) {
        KeelStateTree *linked = program->linked.items[i];
        keel_tree_program(linked);
        keel_array_add(&compiled->ingredients, (KeelTreeIngredient){linked, linked->compiled});
    }
    return program;
}

void keel_state_tree_changed(KeelStateTree *tree) {
    tree->compiled = NULL;
}

const TreeState *keel_tree_find_state(const Program *program, KeelName name) {
    const TreeState *const *found = keel_map_find(&program->states_by_name, name);
    return found ? *found : NULL;
}

static void free_state(TreeState *state) {
    for (size_t i = 0; i < state->own_routes.count; i++) {
        keel_array_free(&state->own_routes.items[i].tests);
    }
    keel_array_free(&state->own_routes);
    keel_array_free(&state->steps);
    keel_array_free(&state->gates);
    keel_array_free(&state->chain);
    keel_array_free(&state->routes);
    keel_array_free(&state->children);
    keel_array_free(&state->tests);
    keel_array_free(&state->considerations);
    keel_array_free(&state->nodes);
    keel_free(state);
}

void keel_tree_program_free(Program *program) {
    if (!program) {
        return;
    }
    for (size_t i = 0; i < program->states.count; i++) {
        free_state(program->states.items[i]);
    }
    for (size_t i = 0; i < program->nodes.count; i++) {
        keel_array_free(&program->nodes.items[i]->links);
        keel_array_free(&program->nodes.items[i]->bindings);
        keel_free(program->nodes.items[i]);
    }
    for (size_t i = 0; i < program->constants.count; i++) {
        keel_free(program->constants.items[i]);
    }
    keel_array_free(&program->states);
    keel_array_free(&program->nodes);
    keel_map_free(&program->states_by_name);
    keel_array_free(&program->slots);
    keel_array_free(&program->needs);
    keel_array_free(&program->constants);
    keel_array_free(&program->linked);
    keel_asset_problems_free(&program->problems);
    keel_free(program);
}
