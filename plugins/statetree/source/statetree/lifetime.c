// Starts an agent, and fits one that was loaded or whose tree was edited to the program.
#include "run.h"

#include <keel/core/memory.h>

typedef KEEL_TYPEOF(((KeelTreeAgent *)0)->data) AgentData;
typedef KEEL_TYPEOF(((KeelTreeMemory *)0)->tenants) Tenants;

KeelTreeMemory *keel_tree_require_memory(KeelTreeAgent *agent) {
    if (!keel_any_get(&agent->memory, KeelTreeMemory)) {
        keel_any_free(&agent->memory);
        agent->memory = keel_any(KEEL_DEFAULT_VALUE(KeelTreeMemory));
    }
    return agent->memory.data;
}

KeelTreeMemory *keel_tree_started_memory(const KeelTreeAgent *agent) {
    KeelTreeMemory *memory = keel_any_get(&agent->memory, KeelTreeMemory);
    return memory && memory->tree ? memory : NULL;
}

static void free_data(AgentData *data, Tenants *tenants) {
    for (size_t i = 0; i < data->count; i++) {
        keel_any_free(&data->items[i]);
    }
    keel_array_free(data);
    keel_array_free(tenants);
}

/// Makes all the room that ticks will need. What the arrays held must have been taken over.
static void make_data(Run *run) {
    const Program *program = run->program;
    KeelTreeAgent *agent = run->agent;
    KeelTreeMemory *memory = keel_tree_memory(run);
    agent->data = (AgentData){0};
    memory->tenants = (Tenants){0};
    keel_array_reserve(&agent->data, program->slots.count);
    keel_array_reserve(&memory->tenants, program->slots.count);
    for (size_t i = 0; i < program->slots.count; i++) {
        keel_array_add(&agent->data, keel_any((KeelValue){program->slots.items[i].type, NULL}));
        keel_array_add(&memory->tenants, (KeelTreeTenant){.status = KEEL_TREE_STOPPED});
    }
}

/// Copies and migrations keep the data packed, but a file does not.
static void pack_data(KeelTreeAgent *agent) {
    keel_any_pack(agent->data.items, agent->data.count);
}

static void take_program(Run *run) {
    KeelTreeMemory *memory = keel_tree_memory(run);
    memory->tree = run->program->tree;
    memory->shape = run->program->shape;
    run->agent->stamp = run->program->stamp;
    keel_array_reserve(&memory->states, run->program->deepest);
    keel_array_reserve(&memory->delays, run->program->delay_count);
}

static void give_parameters(Run *run, KeelValue parameters) {
    const TreeNodes *nodes = &run->program->states.items[0]->nodes;
    const TreeNode *node = nodes->count > 0 ? nodes->items[0] : NULL;
    if (node && node->kind == NODE_PARAMETERS && parameters.type &&
        parameters.type == node->initial.type) {
        keel_value_assign(parameters.type, run->agent->data.items[node->slot].data,
                          parameters.data);
        *keel_tree_tenant(run, node) = (KeelTreeTenant){node->key, KEEL_TREE_RUNNING};
    }
}

void keel_tree_begin(Run *run, KeelValue parameters) {
    const TreeState *scope = run->program->states.items[0];
    KeelTreeMemory *memory = keel_tree_require_memory(run->agent);
    free_data(&run->agent->data, &memory->tenants);
    make_data(run);
    pack_data(run->agent);
    take_program(run);
    memory->status = KEEL_TREE_RUNNING;
    keel_array_clear(&memory->delays);
    keel_tree_dismiss_completion(run);
    keel_tree_set_leaf(run, scope);

    give_parameters(run, parameters);
    keel_tree_open_scope(run, scope);
    keel_tree_enter_tasks(run);
    if (!keel_tree_completed_state(run)) {
        keel_tree_take(run, keel_tree_select_below(run, scope),
                       (KeelTreeTraceEntry){.reason = KEEL_TREE_BECAUSE_STARTED});
    }
    keel_tree_settle(run, 1);
}

/// A save can hold anything, so the shape alone is not trusted.
static bool fits(const Run *run, const TreeState *leaf) {
    const Program *program = run->program;
    const KeelTreeMemory *memory = keel_tree_memory(run);
    size_t count = program->slots.count;
    bool ok = leaf && memory->shape == program->shape && run->agent->data.count == count &&
              memory->tenants.count == count;
    for (size_t i = 0; ok && i < count; i++) {
        ok = run->agent->data.items[i].type == program->slots.items[i].type;
    }
    return ok;
}

static const TreeState *deepest_survivor(const Run *run) {
    const KeelTreeMemory *memory = keel_tree_memory(run);
    for (size_t i = memory->states.count; i-- > 0;) {
        const TreeState *state = keel_tree_find_state(run->program, memory->states.items[i]);
        if (state && !state->disabled) {
            return state;
        }
    }
    return run->program->states.items[0];
}

/// The node's old slot, or `KEEL_NOT_FOUND`.
static size_t find_tenancy(const AgentData *data, const Tenants *tenants, const TreeNode *node) {
    for (size_t i = 0; node->kind != NODE_QUESTION && i < tenants->count && i < data->count; i++) {
        if (keel_name_equal(tenants->items[i].node, node->key) &&
            data->items[i].type == node->initial.type) {
            return i;
        }
    }
    return KEEL_NOT_FOUND;
}

/// Nodes that stay active keep their data. Those that exist elsewhere now are exited.
static void move_data(Run *run, const TreeState *leaf) {
    AgentData data = run->agent->data;
    Tenants tenants = keel_tree_memory(run)->tenants;
    make_data(run);
    for (size_t i = run->program->nodes.count; i-- > 0;) {
        const TreeNode *node = run->program->nodes.items[i];
        size_t old = find_tenancy(&data, &tenants, node);
        if (old == KEEL_NOT_FOUND) {
            continue;
        }
        if (keel_tree_holds(node->state, leaf)) {
            KeelAny fresh = run->agent->data.items[node->slot];
            run->agent->data.items[node->slot] = data.items[old];
            data.items[old] = fresh;
            *keel_tree_tenant(run, node) = tenants.items[old];
        } else {
            keel_tree_call(run, node, &node->exit, &data.items[old], NULL);
        }
    }
    free_data(&data, &tenants);
}

/// Drops the delays and the completion that belong to no active state.
static void tidy(Run *run) {
    const TreeState *leaf = keel_tree_leaf(run), *completed = keel_tree_completed_state(run);
    KeelTreeMemory before = *keel_tree_memory(run);
    keel_tree_leave_for(run, (Choice){leaf, leaf->depth + 1});
    if (completed) {
        keel_tree_complete(run, completed, before.result, before.finisher);
    }
}

static bool can_rest_in(const Run *run, const TreeState *leaf) {
    return leaf->children.count == 0 || leaf->selection == KEEL_TREE_SELECT_SELF ||
           keel_tree_completed_state(run);
}

static void follow_edit(Run *run) {
    const TreeState *leaf = deepest_survivor(run);
    KeelName former = run->agent->state;
    move_data(run, leaf);
    keel_tree_set_leaf(run, leaf);
    tidy(run);
    for (uint32_t depth = 0; depth <= leaf->depth; depth++) {
        if (leaf->lineage[depth]->is_scope) {
            keel_tree_open_scope(run, leaf->lineage[depth]);
        }
    }
    if (keel_name_equal(leaf->name, former) && can_rest_in(run, leaf)) {
        keel_tree_enter_tasks(run);
        if (leaf->waits_for_all && leaf->nodes.count > 0 && keel_tree_all_succeeded(run, leaf)) {
            keel_tree_complete(run, leaf, KEEL_TREE_SUCCEEDED, leaf->name);
        }
        return;
    }
    Choice choice = keel_tree_select_below(run, leaf);
    if (!choice.leaf) {
        choice = keel_tree_select(run, run->program->states.items[1]);
    }
    run->agent->state = former; // For the trace.
    keel_tree_take(run, choice, (KeelTreeTraceEntry){.reason = KEEL_TREE_BECAUSE_EDITED});
}

void keel_tree_adopt(Run *run) {
    KeelTreeAgent *agent = run->agent;
    if (agent->stamp == run->program->stamp) {
        return;
    }
    if (keel_tree_memory(run)->status != KEEL_TREE_RUNNING) {
        agent->leaf = 0;
    } else {
        const TreeState *leaf = keel_tree_find_state(run->program, agent->state);
        if (fits(run, leaf)) {
            agent->leaf = leaf->index;
            tidy(run);
        } else {
            follow_edit(run);
        }
    }
    pack_data(agent);
    take_program(run);
    keel_tree_sum_up(run);
}
