// Enters and exits nodes as states come and go.
#include "run.h"

#include <string.h>

static const KeelTreeTenant nobody = {.status = KEEL_TREE_STOPPED};

void keel_tree_set_leaf(Run *run, const TreeState *leaf) {
    KeelTreeMemory *memory = keel_tree_memory(run);
    run->agent->leaf = leaf->index;
    run->agent->state = leaf->name;
    keel_array_clear(&memory->states);
    for (uint32_t depth = 1; depth <= leaf->depth; depth++) {
        if (!leaf->lineage[depth]->is_scope) {
            keel_array_add(&memory->states, leaf->lineage[depth]->name);
        }
    }
}

void keel_tree_sum_up(Run *run) {
    const KeelTreeMemory *memory = keel_tree_memory(run);
    if (memory->status != KEEL_TREE_RUNNING) {
        run->agent->flags = HAS_ENDED;
        return;
    }
    uint32_t flags = (memory->events.count > 0 ? HAS_EVENTS : 0) |
                     (memory->delays.count > 0 ? HAS_DELAYS : 0) |
                     (memory->result != KEEL_TREE_RUNNING ? HAS_COMPLETED : 0);
    const TreeState *leaf = keel_tree_leaf(run);
    for (size_t i = 0; i < leaf->chain.count; i++) {
        const TreeNode *node = leaf->chain.items[i];
        bool matters = node->tick.thunk || node->bindings.count > 0 || node->every_frame;
        if (matters && keel_tree_tenant(run, node)->status != KEEL_TREE_RUNNING) {
            flags |= HAS_IDLE_TASKS;
        }
    }
    run->agent->flags = flags;
}

static void reset(KeelAny data, const void *value) {
    if (!(data.type->flags & KEEL_TYPE_OWNS_MEMORY)) {
        memcpy(data.data, value, data.type->size);
    } else if (!keel_value_equal(data.type, data.data, value)) {
        keel_value_assign(data.type, data.data, value);
    }
}

static KeelTreeStatus enter(Run *run, const TreeNode *node) {
    KeelAny data = run->agent->data.items[node->slot];
    *keel_tree_tenant(run, node) = (KeelTreeTenant){node->key, KEEL_TREE_RUNNING};
    if (run->newcomers) {
        keel_array_add(run->newcomers, (TreeNode *)node);
    }
    if (data.type) {
        reset(data, node->initial.data);
        keel_tree_copy_inputs(run, node, data.data);
    }
    KeelTreeStatus status = KEEL_TREE_RUNNING;
    keel_tree_call(run, node, &node->enter, &data, &status);
    return status;
}

/// Ticks parameters or an evaluator, which never finish.
static void refresh(Run *run, const TreeNode *node) {
    const KeelAny *data = &run->agent->data.items[node->slot];
    keel_tree_copy_inputs(run, node, data->data);
    keel_tree_call(run, node, &node->tick, data, NULL);
}

static void leave(Run *run, const TreeNode *node) {
    if (!keel_tree_is_entered(run, node)) {
        return;
    }
    KeelAny data = run->agent->data.items[node->slot];
    keel_tree_call(run, node, &node->exit, &data, NULL);
    *keel_tree_tenant(run, node) = nobody;
    if (data.type && (data.type->flags & KEEL_TYPE_HOLDS_OBJECTS)) {
        reset(data, data.type->defaults); // Or it would keep them alive.
    }
}

void keel_tree_open_scope(Run *run, const TreeState *scope) {
    float delta = run->context.delta;
    run->context.delta = 0;
    for (size_t i = 0; i < scope->nodes.count; i++) {
        const TreeNode *node = scope->nodes.items[i];
        if (node->kind != NODE_TASK && !keel_tree_is_entered(run, node)) {
            enter(run, node);
            refresh(run, node);
        }
    }
    run->context.delta = delta;
}

void keel_tree_close_scope(Run *run, const TreeState *scope) {
    for (size_t i = scope->nodes.count; i-- > 0;) {
        if (scope->nodes.items[i]->kind != NODE_TASK) {
            leave(run, scope->nodes.items[i]);
        }
    }
}

void keel_tree_enter_tasks(Run *run) {
    const TreeState *leaf = keel_tree_leaf(run);
    for (size_t i = 0; i < leaf->chain.count; i++) {
        const TreeNode *node = leaf->chain.items[i];
        if (node->kind == NODE_PARAMETERS) {
            // They may follow a task of the linking state, which has been entered only now.
            refresh(run, node);
        }
        if (node->kind != NODE_TASK || keel_tree_is_entered(run, node)) {
            continue;
        }
        KeelTreeStatus status = enter(run, node);
        if (status != KEEL_TREE_RUNNING) {
            keel_tree_finish_task(run, node, status);
        }
        if (status != KEEL_TREE_RUNNING && status != KEEL_TREE_SUCCEEDED) {
            break;
        }
    }
    keel_tree_sum_up(run);
}

static bool stays(const Run *run, const TreeNode *node, Choice choice) {
    return keel_tree_holds(node->state, choice.leaf) &&
           (node->state->depth < choice.depth || node->kind != NODE_TASK ||
            (node->sustained && keel_tree_tenant(run, node)->status == KEEL_TREE_RUNNING));
}

static bool keeps_delay(Choice choice, KeelName key) {
    for (size_t i = 0; i < choice.leaf->routes.count; i++) {
        const Route *route = choice.leaf->routes.items[i];
        if (keel_name_equal(route->key, key)) {
            return route->delay > 0 && route->owner->depth < choice.depth;
        }
    }
    return false;
}

static void forget_completion(KeelTreeMemory *memory) {
    memory->completed = memory->finisher = (KeelName){0};
    memory->result = KEEL_TREE_RUNNING;
}

void keel_tree_leave_for(Run *run, Choice choice) {
    const TreeState *old = keel_tree_leaf(run);
    for (size_t i = old->chain.count; i-- > 0;) {
        if (!stays(run, old->chain.items[i], choice)) {
            leave(run, old->chain.items[i]);
        }
    }
    KeelTreeMemory *memory = keel_tree_memory(run);
    for (size_t i = memory->delays.count; i-- > 0;) {
        if (!keeps_delay(choice, memory->delays.items[i].transition)) {
            keel_array_remove(&memory->delays, i);
        }
    }
    forget_completion(memory);
    keel_tree_set_leaf(run, choice.leaf);
}

const TreeState *keel_tree_completed_state(const Run *run) {
    const KeelTreeMemory *memory = keel_tree_memory(run);
    const TreeState *state = memory->result == KEEL_TREE_RUNNING ? NULL : keel_tree_leaf(run);
    while (state && !keel_name_equal(state->name, memory->completed)) {
        state = state->parent;
    }
    return state;
}

void keel_tree_complete(Run *run, const TreeState *state, KeelTreeStatus result,
                        KeelName finisher) {
    const TreeState *earlier = keel_tree_completed_state(run);
    if (!earlier || earlier->depth > state->depth) {
        KeelTreeMemory *memory = keel_tree_memory(run);
        memory->completed = state->name;
        memory->result = result;
        memory->finisher = finisher;
        run->agent->flags |= HAS_COMPLETED;
    }
}

void keel_tree_dismiss_completion(Run *run) {
    forget_completion(keel_tree_memory(run));
    run->agent->flags &= ~(uint32_t)HAS_COMPLETED;
}

bool keel_tree_all_succeeded(const Run *run, const TreeState *state) {
    for (size_t i = 0; i < state->nodes.count; i++) {
        const TreeNode *node = state->nodes.items[i];
        if (!node->background && keel_tree_tenant(run, node)->status != KEEL_TREE_SUCCEEDED) {
            return false;
        }
    }
    return true;
}

void keel_tree_finish_task(Run *run, const TreeNode *task, KeelTreeStatus status) {
    status = status == KEEL_TREE_SUCCEEDED ? status : KEEL_TREE_FAILED;
    keel_tree_tenant(run, task)->status = status;
    run->agent->flags |= HAS_IDLE_TASKS;
    if (status == KEEL_TREE_FAILED ||
        (!task->background &&
         (!task->state->waits_for_all || keel_tree_all_succeeded(run, task->state)))) {
        keel_tree_complete(run, task->state, status, task->key);
    }
}

void keel_tree_tell_tasks(Run *run) {
    KeelTreeStatus result = keel_tree_memory(run)->result;
    const TreeState *leaf = keel_tree_leaf(run);
    run->arguments[2] = &result;
    for (size_t i = leaf->chain.count; i-- > 0;) {
        const TreeNode *node = leaf->chain.items[i];
        if (node->completed.thunk && keel_tree_is_entered(run, node)) {
            keel_tree_call(run, node, &node->completed, &run->agent->data.items[node->slot], NULL);
        }
    }
    run->arguments[2] = NULL;
}

void keel_tree_end(Run *run, KeelTreeStatus status) {
    const TreeState *leaf = keel_tree_leaf(run);
    for (size_t i = leaf->chain.count; i-- > 0;) {
        if (leaf->chain.items[i]->kind == NODE_TASK) {
            leave(run, leaf->chain.items[i]);
        }
    }
    for (size_t i = leaf->chain.count; i-- > 0;) {
        leave(run, leaf->chain.items[i]);
    }
    keel_tree_set_leaf(run, run->program->states.items[0]);
    keel_tree_abandon(run->agent, status);
    run->event_count = 0;
}

void keel_tree_abandon(KeelTreeAgent *agent, KeelTreeStatus status) {
    KeelTreeMemory *memory = agent->memory.data;
    memory->status = status;
    forget_completion(memory);
    keel_array_clear(&memory->states);
    keel_array_clear(&memory->delays);
    keel_tree_drop_events(agent, SIZE_MAX);
    agent->state = (KeelName){0};
    agent->flags = HAS_ENDED;
}
