// Tries and takes transitions, and keeps the trace of them.
#include "run.h"

#include <string.h>

static void trace(Run *run, KeelTreeTraceEntry entry, KeelName to) {
    KeelTreeTraceEntry *entries = keel_tree_memory(run)->trace;
    entry.time = run->context.time;
    entry.from = run->agent->state;
    entry.to = to;
    memmove(entries + 1, entries, (KEEL_TREE_TRACE_LENGTH - 1) * sizeof *entries);
    entries[0] = entry;
}

static void spend(Run *run, size_t event) {
    run->spent_events |= event == KEEL_NOT_FOUND ? 0 : UINT64_C(1) << event;
}

/// Or a state that completes at once would be selected for the same event again.
static void spend_required_events(Run *run, Choice choice) {
    uint64_t used = 0;
    for (uint32_t depth = choice.depth; run->event_count > 0 && depth <= choice.leaf->depth;
         depth++) {
        size_t event = keel_tree_best_event(run, choice.leaf->lineage[depth]->event);
        used |= event == KEEL_NOT_FOUND ? 0 : UINT64_C(1) << event;
    }
    run->spent_events |= used;
}

void keel_tree_take(Run *run, Choice choice, KeelTreeTraceEntry why) {
    trace(run, why, choice.leaf ? choice.leaf->name : (KeelName){0});
    if (!choice.leaf) {
        keel_tree_end(run, KEEL_TREE_FAILED);
        return;
    }
    keel_tree_leave_for(run, choice);
    keel_tree_enter_tasks(run);
    spend_required_events(run, choice);
}

static void end_scope(Run *run, const TreeState *scope, KeelTreeStatus result,
                      KeelTreeTraceEntry why) {
    const TreeState *link = scope->parent;
    trace(run, why, link ? link->name : (KeelName){0});
    if (link) {
        keel_tree_leave_for(run, (Choice){link, scope->depth});
        keel_tree_complete(run, link, result, link->name);
        keel_tree_sum_up(run);
    } else {
        keel_tree_end(run, result);
    }
}

static KeelTreeTraceEntry explain_completion(const Run *run) {
    const KeelTreeMemory *memory = keel_tree_memory(run);
    bool succeeded = memory->result == KEEL_TREE_SUCCEEDED;
    return (KeelTreeTraceEntry){.reason = succeeded ? KEEL_TREE_BECAUSE_SUCCEEDED
                                                    : KEEL_TREE_BECAUSE_FAILED,
                                .cause = memory->finisher};
}

static KeelTreeTraceEntry explain(const Run *run, const Route *route) {
    KeelTreeTraceEntry why = {.reason = KEEL_TREE_BECAUSE_TICK};
    if (route->trigger == KEEL_TREE_ON_EVENT) {
        why.reason = KEEL_TREE_BECAUSE_EVENT;
        why.cause = run->candidate == KEEL_NOT_FOUND
                        ? route->event.tag.name
                        : keel_tree_memory(run)->events.items[run->candidate].tag.name;
    } else if (route->trigger != KEEL_TREE_ON_TICK) {
        why = explain_completion(run);
    }
    why.state = route->owner->name;
    why.transition = route->index;
    return why;
}

/// False if its target cannot be selected.
static bool follow(Run *run, const Route *route) {
    if (route->target) {
        Choice choice = keel_tree_select_for(run, route);
        if (choice.leaf) {
            keel_tree_take(run, choice, explain(run, route));
        }
        return choice.leaf != NULL;
    }
    if (route->destination != DESTINATION_NONE) {
        bool succeeds = route->destination == DESTINATION_SUCCEED;
        end_scope(run, route->owner->scope, succeeds ? KEEL_TREE_SUCCEEDED : KEEL_TREE_FAILED,
                  explain(run, route));
    } else if (route->trigger < KEEL_TREE_ON_TICK) {
        keel_tree_dismiss_completion(run);
    }
    return true;
}

static void start_delay(Run *run, const Route *route) {
    keel_array_add(&keel_tree_memory(run)->delays,
                   (KeelTreeDelay){route->key, run->context.time + route->delay});
    run->agent->flags |= HAS_DELAYS;
}

bool keel_tree_set_off(Run *run, const Route *route) {
    if (route->delay > 0) {
        start_delay(run, route);
        return false;
    }
    return follow(run, route);
}

static bool try_on_events(Run *run, const Route *route) {
    bool is_taken = false, is_waiting = false;
    for (size_t event = keel_tree_next_event(run, route->event, 0);
         !is_taken && !is_waiting && event != KEEL_NOT_FOUND;
         event = keel_tree_next_event(run, route->event, event + 1)) {
        run->candidate = event;
        if (keel_tree_passes(run, &route->tests)) {
            is_waiting = route->delay > 0;
            is_taken = keel_tree_set_off(run, route);
        }
        spend(run, is_taken || is_waiting ? event : KEEL_NOT_FOUND);
        run->candidate = KEEL_NOT_FOUND;
    }
    return is_taken;
}

static size_t find_delay(const KeelTreeMemory *memory, const Route *route) {
    for (size_t i = 0; route->delay > 0 && i < memory->delays.count; i++) {
        if (keel_name_equal(memory->delays.items[i].transition, route->key)) {
            return i;
        }
    }
    return KEEL_NOT_FOUND;
}

static bool try_delayed(Run *run, const Route *route, size_t index) {
    KeelTreeMemory *memory = keel_tree_memory(run);
    if (memory->delays.items[index].due > run->context.time + TIME_TOLERANCE) {
        return false;
    }
    keel_array_remove(&memory->delays, index);
    keel_tree_sum_up(run);
    return follow(run, route);
}

static bool answers_completion(const Route *route, const TreeState *completed,
                               KeelTreeStatus result) {
    return completed && route->owner->depth <= completed->depth &&
           route->trigger !=
               (result == KEEL_TREE_SUCCEEDED ? KEEL_TREE_ON_FAILED : KEEL_TREE_ON_SUCCEEDED);
}

static bool try_route(Run *run, const Route *route, const TreeState *completed, bool is_first) {
    const KeelTreeMemory *memory = keel_tree_memory(run);
    size_t delay = find_delay(memory, route);
    if (delay != KEEL_NOT_FOUND) {
        return try_delayed(run, route, delay);
    }
    if (route->trigger == KEEL_TREE_ON_EVENT) {
        return run->event_count > 0 && try_on_events(run, route);
    }
    if (route->trigger == KEEL_TREE_ON_TICK) {
        return is_first && keel_tree_passes(run, &route->tests) && keel_tree_set_off(run, route);
    }
    return answers_completion(route, completed, memory->result) &&
           keel_tree_passes(run, &route->tests) && follow(run, route);
}

/// The transition that was taken, or null.
static const Route *try_routes(Run *run, const TreeState *completed, bool is_first) {
    const TreeState *leaf = keel_tree_leaf(run);
    for (size_t i = 0; i < leaf->routes.count; i++) {
        if (try_route(run, leaf->routes.items[i], completed, is_first)) {
            return leaf->routes.items[i];
        }
    }
    return NULL;
}

void keel_tree_settle(Run *run, uint32_t taken) {
    const uint32_t unsettled = HAS_EVENTS | HAS_DELAYS | HAS_COMPLETED;
    bool has_told = false;
    for (; taken < KEEL_TREE_MAX_TRANSITIONS && (taken == 0 || (run->agent->flags & unsettled));
         taken++) {
        const TreeState *completed = keel_tree_completed_state(run);
        if (completed && completed->is_scope) {
            end_scope(run, completed, keel_tree_memory(run)->result, explain_completion(run));
            continue;
        }
        if (completed && !has_told) {
            keel_tree_tell_tasks(run);
        }
        const Route *route = try_routes(run, completed, taken == 0);
        has_told = completed && route && route->destination == DESTINATION_NONE;
        if (!route && !completed) {
            return;
        }
        if (!route) {
            keel_tree_take(run, keel_tree_select(run, run->program->states.items[1]),
                           explain_completion(run));
        }
    }
}
