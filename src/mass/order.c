#include "mass/order.h"

#include <keel/core/memory.h>
#include <keel/core/suggest.h>

#include <string.h>

// Each phase is a tree whose leaves are steps and whose branches are groups (`Move.Steer` lies in
// `Move`). A constraint between any two nodes becomes one between the siblings that hold them.

typedef struct Node Node;
typedef KEEL_ARRAY(Node *) Nodes;

/// That `node` runs first, because of the options of `cause`.
typedef struct Prerequisite {
    Node *node;
    const Step *cause;
} Prerequisite;

struct Node {
    KeelString name; ///< A group's is its whole path.
    Step *step;      ///< Null for a group.
    Node *parent;
    size_t depth;
    Nodes children;
    KEEL_ARRAY(Prerequisite) prerequisites;
    bool placed, on_trail;
};

typedef struct Solver {
    const Functions *known;
    Nodes nodes;
    Node *phases[OBSERVER_PHASE + 1];
    KEEL_MAP(const KeelFunction *, Node *) leaves;
    KeelError *error;
} Solver;

static Node *add_node(Solver *solver, Node *parent, KeelString name) {
    Node *node = KEEL_NEW(Node);
    node->name = name;
    node->parent = parent;
    if (parent) {
        node->depth = parent->depth + 1;
        keel_array_add(&parent->children, node);
    }
    keel_array_add(&solver->nodes, node);
    return node;
}

static Node *child_group(const Node *parent, const char *path, size_t length) {
    for (size_t i = 0; i < parent->children.count; i++) {
        Node *child = parent->children.items[i];
        if (!child->step && child->name.length == length &&
            memcmp(child->name.chars, path, length) == 0) {
            return child;
        }
    }
    return NULL;
}

/// The group at a dotted path. If it is missing, it is made or the result is null.
static Node *find_group(Solver *solver, uint32_t phase, const char *path, bool make) {
    Node *group = solver->phases[phase];
    for (const char *end = path; group && end && *end; end += *end == '.') {
        end += strcspn(end, ".");
        size_t length = (size_t)(end - path);
        Node *child = child_group(group, path, length);
        group = child || !make ? child : add_node(solver, group, keel_string_from(path, length));
    }
    return group;
}

static bool is_in_group(const KeelFunction *function, const char *group) {
    const char *path = ((const KeelProcessorDesc *)function->details)->group;
    size_t length = strlen(group);
    return path && strncmp(path, group, length) == 0 && (!path[length] || path[length] == '.');
}

static bool fail(const Solver *solver, const Step *step, KeelErrorCode code, KeelString cause) {
    keel_fail_at(solver->error, code, step->function->notes.place, "%s '%s' %s",
                 keel_step_noun(step), step->function->name, keel_string_chars(&cause));
    keel_string_free(&cause);
    return false;
}

/// Makes `leaf` run before or after `other`, a node of the same phase.
static bool constrain(const Solver *solver, Node *leaf, Node *other, bool before) {
    Node *own = leaf, *theirs = other;
    while (own->parent != theirs->parent) {
        Node **deeper = own->depth >= theirs->depth ? &own : &theirs;
        *deeper = (*deeper)->parent;
    }
    if (own == theirs) {
        return fail(solver, leaf->step, KEEL_ERROR_CYCLE,
                    keel_string_format("cannot run %s %s", before ? "before" : "after",
                                       other == leaf ? "itself" : "a group that it is in"));
    }
    Node *second = before ? theirs : own;
    keel_array_add(&second->prerequisites, (Prerequisite){before ? own : theirs, leaf->step});
    return true;
}

/// `input` comes first, although it is numbered after the frame's phases.
static int rank_of_phase(uint32_t phase) {
    return phase == KEEL_PHASE_INPUT ? -1 : (int)phase;
}

static bool constrain_by_step(const Solver *solver, Node *leaf, Node *other, bool before) {
    const Step *step = leaf->step;
    if (other->step->phase == step->phase) {
        return constrain(solver, leaf, other, before);
    }
    bool is_earlier = rank_of_phase(step->phase) < rank_of_phase(other->step->phase);
    return is_earlier == before ||
           fail(solver, step, KEEL_ERROR_CYCLE,
                keel_string_format("cannot run %s '%s', which is in %s phase; give both the same",
                                   before ? "before" : "after", other->step->function->name,
                                   before ? "an earlier" : "a later"));
}

/// What a name in `before` or `after` may stand for.
typedef struct Meanings {
    const KeelFunction *function, *rival;
    bool is_group;
} Meanings;

static void find_meanings(const Solver *solver, const Step *step, const char *name,
                          Meanings *meanings) {
    const KeelFunction *exact = NULL;
    for (size_t i = 0; i < solver->known->count; i++) {
        const KeelFunction *function = solver->known->items[i];
        if (function->role != step->function->role || !function->details) {
            continue;
        }
        meanings->is_group |= is_in_group(function, name);
        bool by_name = strcmp(function->name, name) == 0;
        // As in C, a module's own name hides those of other modules.
        if (strcmp(function->full_name, name) == 0 ||
            (by_name && function->registration == step->function->registration)) {
            exact = function;
        } else if (by_name) {
            *(meanings->function ? &meanings->rival : &meanings->function) = function;
        }
    }
    if (exact) {
        meanings->function = exact;
        meanings->rival = NULL;
    }
}

static bool fail_as_unknown(const Solver *solver, const Step *step, const char *name) {
    KeelSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < solver->known->count; i++) {
        const KeelFunction *function = solver->known->items[i];
        const KeelProcessorDesc *desc = function->details;
        if (function->role == step->function->role && desc) {
            keel_suggestion_consider(&suggestion, function->name);
            keel_suggestion_consider(&suggestion, function->full_name);
            keel_suggestion_consider(&suggestion, desc->group ? desc->group : function->name);
        }
    }
    return fail(solver, step, KEEL_ERROR_NOT_FOUND,
                keel_string_format("is ordered against '%s', but no %s or group has that name%s",
                                   name, keel_step_noun(step), keel_suggestion_text(&suggestion)));
}

static bool constrain_by_name(Solver *solver, Node *leaf, const char *name, bool before) {
    const Step *step = leaf->step;
    Meanings meanings = {0};
    find_meanings(solver, step, name, &meanings);
    if (meanings.rival) {
        return fail(
            solver, step, KEEL_ERROR_DUPLICATE,
            keel_string_format("is ordered against '%s', which is ambiguous; write %s or %s", name,
                               meanings.function->full_name, meanings.rival->full_name));
    }
    if (meanings.function) {
        Node **other = keel_map_find(&solver->leaves, meanings.function);
        return !other || constrain_by_step(solver, leaf, *other, before);
    }
    if (meanings.is_group) {
        Node *group = find_group(solver, step->phase, name, false);
        return !group || constrain(solver, leaf, group, before);
    }
    return fail_as_unknown(solver, step, name);
}

static bool constrain_by_names(Solver *solver, Node *leaf, const char *const *names, bool before) {
    for (; names && *names; names++) {
        if (!constrain_by_name(solver, leaf, *names, before)) {
            return false;
        }
    }
    return true;
}

static const Prerequisite *first_unmet(const Node *node) {
    for (size_t i = 0; i < node->prerequisites.count; i++) {
        if (!node->prerequisites.items[i].node->placed) {
            return &node->prerequisites.items[i];
        }
    }
    return NULL;
}

/// Every node that is left waits for another, so following them from any leads into a cycle.
static bool fail_as_cycle(const Solver *solver, Node *node) {
    while (!node->on_trail) {
        node->on_trail = true;
        node = first_unmet(node)->node;
    }
    KeelString cause = keel_string("is part of a cycle: ");
    const Node *link = node;
    do {
        keel_string_append_format(&cause, "%s%s runs after ", link->step ? "" : "group ",
                                  link->name.chars);
        link = first_unmet(link)->node;
    } while (link != node);
    keel_string_append_format(&cause, "%s%s; remove one 'before' or 'after'",
                              node->step ? "" : "group ", node->name.chars);
    return fail(solver, first_unmet(node)->cause, KEEL_ERROR_CYCLE, cause);
}

static const char *last_part(const Node *node) {
    const char *dot = node->step ? NULL : strrchr(node->name.chars, '.');
    return dot ? dot + 1 : node->name.chars;
}

static int compare_nodes(const void *left, const void *right) {
    return strcmp(last_part(*(Node *const *)left), last_part(*(Node *const *)right));
}

/// Adds the node's steps to `ordered`: always the first child by name that waits for nothing.
static bool place(const Solver *solver, Node *node, Steps *ordered) {
    node->placed = true;
    if (node->step) {
        keel_array_add(ordered, node->step);
    }
    // The sort is stable, and the steps came by name and module.
    keel_array_sort(&node->children, compare_nodes);
    Nodes *waiting = &node->children;
    while (waiting->count > 0) {
        size_t next = 0;
        while (next < waiting->count && first_unmet(waiting->items[next])) {
            next++;
        }
        if (next == waiting->count) {
            return fail_as_cycle(solver, waiting->items[0]);
        }
        if (!place(solver, waiting->items[next], ordered)) {
            return false;
        }
        keel_array_remove(waiting, next);
    }
    return true;
}

static bool solve(Solver *solver, const Steps *steps, Steps *ordered) {
    for (size_t i = 0; i < steps->count; i++) {
        Step *step = steps->items[i];
        Node *group = find_group(solver, step->phase, step->desc->group, true);
        Node *leaf = add_node(solver, group, keel_string_borrow(step->function->name));
        leaf->step = step;
        keel_map_add(&solver->leaves, step->function, leaf);
    }
    for (size_t i = 0; i < solver->leaves.count; i++) {
        Node *leaf = solver->leaves.values[i];
        if (!constrain_by_names(solver, leaf, leaf->step->desc->before, true) ||
            !constrain_by_names(solver, leaf, leaf->step->desc->after, false)) {
            return false;
        }
    }
    for (size_t phase = 0; phase < KEEL_COUNT(solver->phases); phase++) {
        if (!place(solver, solver->phases[phase], ordered)) {
            return false;
        }
    }
    return true;
}

bool keel_steps_order(Steps *steps, const Functions *known, KeelError *error) {
    Solver solver = {.known = known, .error = error};
    for (size_t phase = 0; phase < KEEL_COUNT(solver.phases); phase++) {
        solver.phases[phase] = add_node(&solver, NULL, (KeelString){0});
    }
    Steps ordered = {0};
    bool ok = solve(&solver, steps, &ordered);
    for (size_t i = 0; ok && i < ordered.count; i++) {
        steps->items[i] = ordered.items[i];
    }

    for (size_t i = 0; i < solver.nodes.count; i++) {
        Node *node = solver.nodes.items[i];
        keel_string_free(&node->name);
        keel_array_free(&node->children);
        keel_array_free(&node->prerequisites);
        keel_free(node);
    }
    keel_array_free(&solver.nodes);
    keel_map_free(&solver.leaves);
    keel_array_free(&ordered);
    return ok;
}
