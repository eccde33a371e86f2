/// What the parts of the compiler share.
#pragma once

#include "program.h"

#include <statetree/common_tasks.h>

/// A tree or a subtree, while its states are being compiled.
typedef struct Scope {
    const struct Scope *outer;       ///< The one that links it.
    const struct Scope *asset_scope; ///< For a subtree, that of its asset; otherwise itself.
    const KeelStateTree *asset;
    const KeelTreeState *root;
    TreeState *state;
} Scope;

typedef struct Compiler {
    Program *program;
    const Scope *scope;
    KeelString path; ///< In the scope's asset, to what is being compiled.
    /// Within another asset: the path of the link that led there, which gets the blame.
    const char *link_path;
    size_t refusals; ///< With those that repeat a problem.
    bool is_too_large;
} Compiler;

/// Where a node stands, which decides what it can bind to.
typedef struct Site {
    TreeState *state;
    EventFilter event; ///< Its transition's, if that has one.
} Site;

/// Lengthens the path, and returns the length to give `keel_tree_ascend`. Without an index, give
/// `KEEL_NOT_FOUND`.
size_t keel_tree_descend(Compiler *compiler, const char *field, size_t index);
void keel_tree_ascend(Compiler *compiler, size_t length);

/// Adds a problem with that field, or with the path itself if it is empty. Returns false.
bool keel_tree_refuse(Compiler *compiler, const char *field, const char *format, ...)
    KEEL_PRINTF(3, 4);
bool keel_tree_refuse_list(Compiler *compiler, const char *field, const char *format,
                           va_list arguments) KEEL_PRINTF(3, 0);

/// The name `prefix/last`, or `last` alone after an empty prefix. Too long a one is refused.
KeelName keel_tree_join_names(Compiler *compiler, KeelName prefix, const char *last);

/// Whether an entity, or its world, can have a value of the type.
bool keel_tree_is_mass_type(const KeelType *type);

/// Adds to what the tree links, and gives the column.
uint32_t keel_tree_add_need(Compiler *compiler, Need need);

/// Has a node link what its class and its override say.
void keel_tree_link_node(Compiler *compiler, TreeNode *node);

/// Compiles a node's `bind`, or that of a linking state for its parameters.
void keel_tree_compile_bindings(Compiler *compiler, Site site, TreeNode *node,
                                const KeelString *fields, const KeelString *paths, size_t count);

/// Compiles the paths and the value of a `KeelTreeSet`.
void keel_tree_compile_set(Compiler *compiler, Site site, TreeNode *node, const KeelTreeSet *set);

/// Adds a scope's parameters to the program, but not yet to the scope.
TreeNode *keel_tree_compile_parameters(Compiler *compiler, TreeState *scope, const KeelAny *value);

/// Compiles the list in that field into the state's nodes, or for questions its considerations.
void keel_tree_compile_nodes(Compiler *compiler, TreeState *state, NodeKind kind, const char *field,
                             const void *objects, size_t count);

/// Compiles the list in the field `conditions`.
Tests keel_tree_compile_conditions(Compiler *compiler, Site site,
                                   KeelTreeCondition *const *conditions, size_t count);

/// Checks the fields `event` and `payload`.
EventFilter keel_tree_compile_event(Compiler *compiler, KeelGameplayTag tag,
                                    const KeelType *payload);

/// Compiles a state's transitions, once all the states of its scope exist.
void keel_tree_compile_routes(Compiler *compiler, TreeState *state, const KeelTreeState *source);

/// Gives a node its place in the agents' data. `state->nodes` must not have it yet.
void keel_tree_assign_slot(Program *program, TreeNode *node);

/// Works out each state's lists, and the program's shape.
void keel_tree_flatten(Program *program);
