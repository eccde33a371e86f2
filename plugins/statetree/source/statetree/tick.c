#include "tick.h"

bool keel_tree_try_on_tick(Run *run, const Route *route) {
    bool is_taken = keel_tree_passes(run, &route->tests) && keel_tree_set_off(run, route);
    if (is_taken) {
        keel_tree_settle(run, 1);
    }
    return is_taken;
}

static bool is_among(const TreeNode *node, TreeNodes nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i] == node) {
            return true;
        }
    }
    return false;
}

/// An edit has only just entered the `newcomers`, so for them no time has passed.
static void tick_with_care(Run *run, TreeNodes newcomers) {
    KeelTreeAgent *agent = run->agent;
    if (agent->flags & HAS_ENDED) {
        return;
    }
    size_t waiting = keel_tree_memory(run)->events.count;
    run->event_count = waiting < KEEL_TREE_MAX_EVENTS ? waiting : KEEL_TREE_MAX_EVENTS;
    const TreeState *leaf = keel_tree_leaf(run);
    float delta = run->context.delta;
    for (size_t i = 0; i < leaf->steps.count; i++) {
        const Step *step = &leaf->steps.items[i];
        if (keel_tree_tenant(run, step->node)->status == KEEL_TREE_RUNNING) {
            run->context.delta = is_among(step->node, newcomers) ? 0 : delta;
            keel_tree_take_step(run, step, agent->data.items);
        }
    }
    run->context.delta = delta;
    keel_tree_settle(run, 0);
    keel_tree_drop_events(agent, run->event_count);
    run->event_count = 0;
    run->spent_events = 0;
}

void keel_tree_run_tick(Run *run) {
    if (run->agent->flags) {
        tick_with_care(run, (TreeNodes){0});
    } else {
        keel_tree_tick_calmly(run, run->agent, keel_tree_leaf(run));
    }
}

void keel_tree_adopt_and_tick(Run *run) {
    TreeNodes newcomers = {0};
    run->newcomers = &newcomers;
    keel_tree_adopt(run);
    run->newcomers = NULL;
    tick_with_care(run, newcomers);
    keel_array_free(&newcomers);
}

static bool runs_every_frame(const Run *run) {
    const TreeState *leaf = keel_tree_leaf(run);
    for (size_t i = 0; leaf->every_frame && i < leaf->chain.count; i++) {
        const TreeNode *node = leaf->chain.items[i];
        if (node->every_frame && keel_tree_tenant(run, node)->status == KEEL_TREE_RUNNING) {
            return true;
        }
    }
    return false;
}

double keel_tree_next_wake(const Run *run) {
    uint32_t flags = run->agent->flags;
    if (flags & HAS_ENDED) {
        return INFINITY;
    }
    if ((flags & (HAS_EVENTS | HAS_COMPLETED)) || runs_every_frame(run)) {
        return 0;
    }
    const KeelTreeMemory *memory = keel_tree_memory(run);
    double wake = run->wake;
    for (size_t i = 0; i < memory->delays.count; i++) {
        wake = fmin(wake, memory->delays.items[i].due - run->context.time);
    }
    return wake;
}
