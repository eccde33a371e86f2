/// One tick. It is inline, so that the loop over entities makes no call but those to the nodes.
#pragma once

#include "run.h"

/// Ticks a node. `run->status` is running before and after, so that it seldom needs a store.
KEEL_ALWAYS_INLINE void keel_tree_take_step(Run *run, const Step *step, const KeelAny *slots) {
    run->context.data = slots[step->slot];
    run->context.links = step->links;
    run->arguments[0] = step->object;
    step->call.thunk(step->call.context, run->arguments, &run->status);
    if (KEEL_UNLIKELY(run->status != KEEL_TREE_RUNNING)) {
        keel_tree_finish_task(run, step->node, run->status);
        run->status = KEEL_TREE_RUNNING;
    }
}

KEEL_ALWAYS_INLINE bool keel_tree_is_shut(const Gate *gate, const KeelAny *slots) {
    if (KEEL_UNLIKELY(!gate->has_range)) {
        return false;
    }
    const float *value = (const void *)((const char *)slots[gate->slot].data + gate->offset);
    return !(*value >= gate->low && *value <= gate->high);
}

/// Tries a transition on a tick, and then those that follow from it. True if it is taken.
bool keel_tree_try_on_tick(Run *run, const Route *route);

/// A tick for an agent that fits its program, is in `leaf` and has no flags. True if that all
/// still holds.
KEEL_ALWAYS_INLINE bool keel_tree_tick_calmly(Run *run, const KeelTreeAgent *agent,
                                              const TreeState *leaf) {
    const KeelAny *slots = agent->data.items;
    const Step *step = leaf->steps.items;
    for (size_t left = leaf->steps.count; left > 0; left--) {
        keel_tree_take_step(run, step++, slots);
    }
    if (KEEL_UNLIKELY(agent->flags)) {
        keel_tree_settle(run, 0);
        return false;
    }
    const Gate *gate = leaf->gates.items;
    for (size_t left = leaf->gates.count; left > 0; left--, gate++) {
        if (KEEL_UNLIKELY(!keel_tree_is_shut(gate, slots)) &&
            keel_tree_try_on_tick(run, gate->route)) {
            return false;
        }
    }
    return !agent->flags;
}

/// A tick for any agent that fits its program.
void keel_tree_run_tick(Run *run);

/// A tick for an agent that has started, whether or not it fits its program.
void keel_tree_adopt_and_tick(Run *run);

/// After a tick, the seconds until the agent wants the next. It may be 0 or less, or infinite.
double keel_tree_next_wake(const Run *run);
