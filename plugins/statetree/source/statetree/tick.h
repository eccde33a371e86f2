/// One tick. It is inline, so that the loop over entities makes no call but those to the nodes.
#pragma once

#include "run.h"

KEEL_ALWAYS_INLINE void keel_tree_tick_node(Run *run, const TreeNode *node, const KeelAny *slots) {
    if (KEEL_UNLIKELY(node->bindings.count > 0)) {
        keel_tree_copy_inputs(run, node, slots[node->slot].data);
    }
    KeelTreeStatus status = KEEL_TREE_RUNNING;
    keel_tree_call(run, node, &node->tick, &slots[node->slot], &status);
    if (KEEL_UNLIKELY(status != KEEL_TREE_RUNNING)) {
        keel_tree_finish_task(run, node, status);
    }
}

/// A tick for an agent that fits its program, and has any flags.
void keel_tree_tick_with_care(Run *run);

/// After a tick, the seconds until the agent wants the next. It may be 0 or less, or infinite.
double keel_tree_next_wake(const Run *run);

/// A tick for an agent that fits its program.
KEEL_ALWAYS_INLINE void keel_tree_run_tick(Run *run) {
    const KeelTreeAgent *agent = run->agent;
    if (KEEL_UNLIKELY(agent->flags)) {
        keel_tree_tick_with_care(run);
        return;
    }
    const TreeState *leaf = keel_tree_leaf(run);
    const KeelAny *slots = agent->data.items;
    TreeNode *const *node = leaf->ticked.items;
    for (size_t left = leaf->ticked.count; left > 0; left--) {
        keel_tree_tick_node(run, *node++, slots);
    }
    if (KEEL_UNLIKELY(agent->flags)) {
        keel_tree_settle(run, 0);
        return;
    }
    for (size_t i = 0, count = leaf->tick_routes.count; i < count; i++) {
        const Route *route = leaf->tick_routes.items[i];
        if (KEEL_UNLIKELY(keel_tree_passes(run, &route->tests)) && keel_tree_set_off(run, route)) {
            keel_tree_settle(run, 1);
            return;
        }
    }
}
