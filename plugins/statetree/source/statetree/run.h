/// One agent's turn: what the parts of the runtime share.
#pragma once

#include "program.h"

#include <keel/mass/query.h>

#include <math.h>

/// Times this close count as the same, whichever way sums of frames have rounded.
#define TIME_TOLERANCE 1e-6

/// The bits of `KeelTreeAgent.flags`. They sum up the memory, so that a tick need not read it.
enum {
    HAS_ENDED = 1 << 0,
    HAS_EVENTS = 1 << 1,
    HAS_DELAYS = 1 << 2,
    HAS_COMPLETED = 1 << 3,
    HAS_IDLE_TASKS = 1 << 4, ///< Some of the active states' tasks are not running.
};

typedef struct KeelTreeRun {
    KeelTreeContext context;
    void *arguments[3];    ///< Of a node's call.
    KeelTreeStatus status; ///< Where a tick gives its answer.
    KeelTreeAgent *agent;
    const Program *program;
    double wake; ///< The least that anybody has asked for.

    size_t event_count;    ///< How many of the queue this tick sees.
    uint64_t spent_events; ///< A bit for each of those that has set something off.
    size_t candidate;      ///< The one for which a transition is being tried, or `KEEL_NOT_FOUND`.

    TreeNodes *newcomers; ///< If not null, it collects the nodes that are entered.

    KeelRandom random;
    bool has_random;
    const KeelView *view; ///< Gives `random` when it is first needed.
    KeelPositionLayout position;
    KeelTreeColumn columns[KEEL_TREE_MAX_LINKS];
} Run;

/// What a selection has found.
typedef struct Choice {
    const TreeState *leaf; ///< Null if it has failed.
    uint32_t depth;        ///< States at this depth and below are selected anew.
} Choice;

/// Sets up all but the agent, the columns and the context's public fields.
void keel_tree_run_init(Run *run, const Program *program);

KEEL_ALWAYS_INLINE KeelTreeMemory *keel_tree_memory(const Run *run) {
    return run->agent->memory.data;
}

KEEL_ALWAYS_INLINE const TreeState *keel_tree_leaf(const Run *run) {
    return run->program->states.items[run->agent->leaf];
}

KEEL_ALWAYS_INLINE KeelTreeTenant *keel_tree_tenant(const Run *run, const TreeNode *node) {
    return &keel_tree_memory(run)->tenants.items[node->slot];
}

KEEL_ALWAYS_INLINE bool keel_tree_is_entered(const Run *run, const TreeNode *node) {
    return keel_name_equal(keel_tree_tenant(run, node)->node, node->key);
}

/// Calls a node with that data.
KEEL_ALWAYS_INLINE void keel_tree_call(Run *run, const TreeNode *node, const KeelCallable *callable,
                                       const KeelAny *data, void *result) {
    if (KEEL_LIKELY(callable->thunk)) {
        run->context.data = *data;
        run->context.links = node->links.items;
        run->arguments[0] = node->object;
        callable->thunk(callable->context, run->arguments, result);
    }
}

// values.c

/// The value, or null if it lies in an event that is not there.
void *keel_tree_locate(const Run *run, const Location *location);

/// Copies what is bound into a node's data.
void keel_tree_copy_inputs(const Run *run, const TreeNode *node, void *data);

/// Copies the inputs of the `TreeNode` that is the context, and then ticks it if it has a tick.
KeelThunk keel_tree_feed_and_tick;

/// Asks a condition or a consideration.
void keel_tree_ask(Run *run, const TreeNode *node, void *answer);

/// Enters a `KeelTreeSet`, whose `TreeNode` is the context.
KeelThunk keel_tree_assign;

KEEL_ALWAYS_INLINE bool keel_tree_answer(Run *run, const Test *test) {
    if (test->node) {
        bool answer = false;
        keel_tree_ask(run, test->node, &answer);
        return answer;
    }
    const Location *left = &test->left;
    if (KEEL_LIKELY(left->origin == ORIGIN_DATA)) {
        const void *value = (char *)run->agent->data.items[left->index].data + left->offset;
        return *(const float *)value >= test->low && *(const float *)value <= test->high;
    }
    const float *value = keel_tree_locate(run, left);
    return value && *value >= test->low && *value <= test->high;
}

KEEL_ALWAYS_INLINE bool keel_tree_passes(Run *run, const Tests *tests) {
    int32_t index = (int32_t)tests->count - 1;
    while (index >= 0) {
        const Test *test = &tests->items[index];
        index = keel_tree_answer(run, test) ? test->next[1] : test->next[0];
    }
    return index == TEST_PASSES;
}

// events.c

/// The index of the first event from `first` on that this tick sees, that is unspent and that
/// passes; or `KEEL_NOT_FOUND`.
size_t keel_tree_next_event(const Run *run, EventFilter filter, size_t first);

/// The same from the start, but the candidate comes before all others.
size_t keel_tree_best_event(const Run *run, EventFilter filter);

/// Queues a copy, unless the tree has ended.
void keel_tree_enqueue(KeelTreeAgent *agent, const KeelTreeEvent *event);

/// Takes the first events off the queue.
void keel_tree_drop_events(KeelTreeAgent *agent, size_t count);

// activation.c

/// Makes this the leaf, and enters nothing.
void keel_tree_set_leaf(Run *run, const TreeState *leaf);

/// Works out the agent's flags anew.
void keel_tree_sum_up(Run *run);

/// Starts those of a scope's parameters and evaluators that are not running.
void keel_tree_open_scope(Run *run, const TreeState *scope);

/// Stops them.
void keel_tree_close_scope(Run *run, const TreeState *scope);

/// Enters the active states' tasks that are not entered, until one fails.
void keel_tree_enter_tasks(Run *run);

/// Exits what the choice does not keep, and makes its leaf the agent's. It enters nothing.
void keel_tree_leave_for(Run *run, Choice choice);

/// Notes that a task has finished, which may complete its state.
void keel_tree_finish_task(Run *run, const TreeNode *task, KeelTreeStatus status);

/// Notes that a state has completed, unless it or one above it already has.
void keel_tree_complete(Run *run, const TreeState *state, KeelTreeStatus result, KeelName finisher);

/// The active state whose completion is still to be handled, or null.
const TreeState *keel_tree_completed_state(const Run *run);

/// Lets the completion pass without a change of state.
void keel_tree_dismiss_completion(Run *run);

/// Whether all the tasks that count for the state have succeeded.
bool keel_tree_all_succeeded(const Run *run, const TreeState *state);

/// Tells the active tasks of the completion.
void keel_tree_tell_tasks(Run *run);

/// Exits and stops everything.
void keel_tree_end(Run *run, KeelTreeStatus status);

/// Ends the tree, and calls no node.
void keel_tree_abandon(KeelTreeAgent *agent, KeelTreeStatus status);

// selection.c

/// Selects from `target` down. What it finds must be taken, since it opens scopes on the way.
Choice keel_tree_select(Run *run, const TreeState *target);

/// The same for an active state, which stays as it is.
Choice keel_tree_select_below(Run *run, const TreeState *state);

/// The same for a transition whose target is a state.
Choice keel_tree_select_for(Run *run, const Route *route);

// transitions.c

/// Takes a choice, or fails the tree if that is empty, and adds `why` to the trace.
void keel_tree_take(Run *run, Choice choice, KeelTreeTraceEntry why);

/// Takes a transition whose conditions have passed, or starts its delay. True if it is taken.
bool keel_tree_set_off(Run *run, const Route *route);

/// Takes transitions until none applies, or the tick has had its share; `taken` have been already.
void keel_tree_settle(Run *run, uint32_t taken);

// lifetime.c

/// The agent's memory, which is made if it has none.
KeelTreeMemory *keel_tree_require_memory(KeelTreeAgent *agent);

/// The agent's memory if a tree has started; otherwise null.
KeelTreeMemory *keel_tree_started_memory(const KeelTreeAgent *agent);

/// Starts the tree afresh. Queued events stay. Without a type, `parameters` are the tree's own.
void keel_tree_begin(Run *run, KeelValue parameters);

/// Makes an agent that has started fit the program, if its stamp says that it may not.
void keel_tree_adopt(Run *run);
