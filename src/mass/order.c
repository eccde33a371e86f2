#include "mass/order.h"

#include <keel/core/memory.h>

#include <string.h>

// Each phase is a tree whose leaves are processors and whose branches are groups (`Move.Steer` lies
// in `Move`). A constraint between any two nodes becomes one between the siblings that hold them.

typedef struct Node Node;
typedef KEEL_ARRAY(Node *) Nodes;

/// That `node` runs first, because of the options of `cause`.
typedef struct Prerequisite {
    Node *node;
    const Candidate *cause;
    const Node *named; ///< By those options.
    bool before;
} Prerequisite;

struct Node {
    KeelString name;      ///< A group's is its whole path.
    Candidate *candidate; ///< Null for a group.
    Node *parent;
    size_t depth;
    Nodes children;
    KEEL_ARRAY(Prerequisite) prerequisites;
    size_t begin, end; ///< Its part of the order.
    bool placed, on_trail;
};

typedef struct Solver {
    const Candidates *candidates;
    Nodes nodes;
    Node *phases[OBSERVER_PHASE + 1];
    KEEL_MAP(const Candidate *, Node *) leaves;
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
        if (!child->candidate && child->name.length == length &&
            memcmp(keel_string_chars(&child->name), path, length) == 0) {
            return child;
        }
    }
    return NULL;
}

/// The group at a dotted path. If it is missing, it is made or the result is null.
static Node *find_group(Solver *solver, uint32_t phase, const char *path, bool make) {
    Node *group = solver->phases[phase];
    for (const char *end = path; group && *end; end += *end == '.') {
        end += strcspn(end, ".");
        size_t length = (size_t)(end - path);
        Node *child = child_group(group, path, length);
        group = child || !make ? child : add_node(solver, group, keel_string_from(path, length));
    }
    return group;
}

static bool is_in_group(const Candidate *candidate, const char *group) {
    const char *path = keel_string_chars(&candidate->group);
    size_t length = strlen(group);
    return strncmp(path, group, length) == 0 && (!path[length] || path[length] == '.');
}

/// Makes `leaf` run before or after `other`, a node of the same phase.
static bool constrain(const Solver *solver, Node *leaf, Node *other, bool before) {
    Node *own = leaf, *theirs = other;
    while (own->parent != theirs->parent) {
        Node **deeper = own->depth >= theirs->depth ? &own : &theirs;
        *deeper = (*deeper)->parent;
    }
    if (own == theirs) {
        return keel_candidate_fail(leaf->candidate, solver->error, KEEL_ERROR_CYCLE,
                                   "cannot run %s %s", before ? "before" : "after",
                                   other == leaf ? "itself" : "a group that it is in");
    }
    Node *second = before ? theirs : own;
    keel_array_add(&second->prerequisites,
                   (Prerequisite){before ? own : theirs, leaf->candidate, other, before});
    return true;
}

/// `input` comes first, although it is numbered after the frame's phases.
static int rank_of_phase(uint32_t phase) {
    return phase == KEEL_PHASE_INPUT ? -1 : (int)phase;
}

static bool constrain_by_leaf(const Solver *solver, Node *leaf, Node *other, bool before) {
    const Candidate *own = leaf->candidate, *theirs = other->candidate;
    if (theirs->phase == own->phase) {
        return constrain(solver, leaf, theirs->is_composite ? other->parent : other, before);
    }
    return (rank_of_phase(own->phase) < rank_of_phase(theirs->phase)) == before ||
           keel_candidate_fail(own, solver->error, KEEL_ERROR_CYCLE,
                               "cannot run %s '%s', which is in %s phase; give both the same",
                               before ? "before" : "after", theirs->name,
                               before ? "an earlier" : "a later");
}

static bool is_group(const Solver *solver, const char *name) {
    for (size_t i = 0; i < solver->candidates->count; i++) {
        if (is_in_group(&solver->candidates->items[i], name)) {
            return true;
        }
    }
    return false;
}

static bool constrain_by_group(Solver *solver, Node *leaf, const char *name, bool before) {
    const Candidate *own = leaf->candidate;
    Node *group = find_group(solver, own->phase, name, false);
    if (group) {
        return constrain(solver, leaf, group, before);
    }
    // With no member in this phase, the phases themselves must give that order.
    for (size_t i = 0; own->phase != OBSERVER_PHASE && i < solver->leaves.count; i++) {
        Node *member = solver->leaves.values[i];
        if (member->candidate->phase != OBSERVER_PHASE && is_in_group(member->candidate, name) &&
            !constrain_by_leaf(solver, leaf, member, before)) {
            return false;
        }
    }
    return true;
}

// What does not run here can still be named, and then counts for nothing.
static bool constrain_by_name(Solver *solver, Node *leaf, const char *name, bool before) {
    const Candidate *own = leaf->candidate;
    Namesakes found = keel_candidates_named(solver->candidates, name, own);
    if (found.first && !found.rival) {
        Node **other = keel_map_find(&solver->leaves, found.first);
        return !other || constrain_by_leaf(solver, leaf, *other, before);
    }
    if (!found.first && is_group(solver, name)) {
        return constrain_by_group(solver, leaf, name, before);
    }
    KeelString why = keel_candidates_explain(solver->candidates, name, own, true);
    keel_candidate_fail(own, solver->error, KEEL_ERROR_NOT_FOUND, "runs %s '%s', %s",
                        before ? "before" : "after", name, why.chars);
    keel_string_free(&why);
    return false;
}

static bool constrain_by_names(Solver *solver, Node *leaf, const KeelStrings *names, bool before) {
    for (size_t i = 0; i < names->count; i++) {
        if (!constrain_by_name(solver, leaf, keel_string_chars(&names->items[i]), before)) {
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

static void append_name(KeelString *text, const Node *node) {
    keel_string_append_format(text, "%s%s", node->candidate ? "" : "group ",
                              keel_string_chars(&node->name));
}

/// Every node that is left waits for another, so following them from any leads into a cycle.
static bool fail_as_cycle(const Solver *solver, Node *node) {
    while (!node->on_trail) {
        node->on_trail = true;
        node = first_unmet(node)->node;
    }
    KeelString cycle = {0};
    append_name(&cycle, node);
    const Node *link = node;
    do {
        link = first_unmet(link)->node;
        keel_string_append(&cycle, " runs after ");
        append_name(&cycle, link);
    } while (link != node);
    keel_candidate_fail(first_unmet(node)->cause, solver->error, KEEL_ERROR_CYCLE,
                        "is part of a cycle: %s; remove one 'before' or 'after'", cycle.chars);
    keel_string_free(&cycle);
    return false;
}

static const char *last_part(const Node *node) {
    const char *name = keel_string_chars(&node->name);
    const char *dot = node->candidate ? NULL : strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static int compare_nodes(const void *left, const void *right) {
    return strcmp(last_part(*(Node *const *)left), last_part(*(Node *const *)right));
}

static Precedent precedent_of(const Prerequisite *rule) {
    const Candidate *earlier = rule->before ? rule->cause : rule->named->candidate;
    const char *named = keel_string_chars(&rule->named->name);
    return (Precedent){rule->node->begin, rule->node->end,
                       keel_string(earlier ? earlier->full_name : named),
                       keel_string_format("%s is ordered %s %s", rule->cause->name,
                                          rule->before ? "before" : "after", named)};
}

static void place_leaf(const Node *leaf, Order *order) {
    Placed placed = {.candidate = leaf->candidate};
    for (const Node *node = leaf; node; node = node->parent) {
        for (size_t i = 0; i < node->prerequisites.count; i++) {
            keel_array_add(&placed.after, precedent_of(&node->prerequisites.items[i]));
        }
    }
    keel_array_add(order, placed);
}

/// Adds the node's leaves to the order: always the first child by name that waits for nothing.
static bool place(const Solver *solver, Node *node, Order *order) {
    node->placed = true;
    node->begin = order->count;
    if (node->candidate && !node->candidate->is_composite) {
        place_leaf(node, order);
    }
    // The sort is stable, and the candidates came by name and module.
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
        if (!place(solver, waiting->items[next], order)) {
            return false;
        }
        keel_array_remove(waiting, next);
    }
    node->end = order->count;
    return true;
}

static bool solve(Solver *solver, Order *order) {
    for (size_t i = 0; i < solver->candidates->count; i++) {
        Candidate *candidate = &solver->candidates->items[i];
        if (candidate->runs) {
            Node *group =
                find_group(solver, candidate->phase, keel_string_chars(&candidate->group), true);
            Node *leaf = add_node(solver, group, keel_string_borrow(candidate->name));
            leaf->candidate = candidate;
            keel_map_add(&solver->leaves, candidate, leaf);
        }
    }
    for (size_t i = 0; i < solver->leaves.count; i++) {
        Node *leaf = solver->leaves.values[i];
        if (!constrain_by_names(solver, leaf, &leaf->candidate->before, true) ||
            !constrain_by_names(solver, leaf, &leaf->candidate->after, false)) {
            return false;
        }
    }
    for (size_t phase = 0; phase < KEEL_COUNT(solver->phases); phase++) {
        if (!place(solver, solver->phases[phase], order)) {
            return false;
        }
    }
    return true;
}

bool keel_order_solve(const Candidates *candidates, Order *order, KeelError *error) {
    Solver solver = {.candidates = candidates, .error = error};
    for (size_t phase = 0; phase < KEEL_COUNT(solver.phases); phase++) {
        solver.phases[phase] = add_node(&solver, NULL, (KeelString){0});
    }
    bool ok = solve(&solver, order);
    for (size_t i = 0; i < solver.nodes.count; i++) {
        Node *node = solver.nodes.items[i];
        keel_string_free(&node->name);
        keel_array_free(&node->children);
        keel_array_free(&node->prerequisites);
        keel_free(node);
    }
    keel_array_free(&solver.nodes);
    keel_map_free(&solver.leaves);
    return ok;
}

void keel_precedents_free(Precedents *precedents) {
    for (size_t i = 0; i < precedents->count; i++) {
        keel_string_free(&precedents->items[i].name);
        keel_string_free(&precedents->items[i].reason);
    }
    keel_array_free(precedents);
}

void keel_order_free(Order *order) {
    for (size_t i = 0; i < order->count; i++) {
        keel_precedents_free(&order->items[i].after);
    }
    keel_array_free(order);
}
