// An agent's queue of events.
#include "run.h"

#include <string.h>

static bool is_available(const Run *run, size_t index, EventFilter filter) {
    const KeelTreeEvent *event = &keel_tree_memory(run)->events.items[index];
    return !(run->spent_events >> index & 1) && keel_gameplay_tag_matches(event->tag, filter.tag) &&
           (!filter.payload || filter.payload == event->payload.type);
}

size_t keel_tree_next_event(const Run *run, EventFilter filter, size_t first) {
    for (size_t i = first; i < run->event_count; i++) {
        if (is_available(run, i, filter)) {
            return i;
        }
    }
    return KEEL_NOT_FOUND;
}

size_t keel_tree_best_event(const Run *run, EventFilter filter) {
    return run->candidate != KEEL_NOT_FOUND && is_available(run, run->candidate, filter)
               ? run->candidate
               : keel_tree_next_event(run, filter, 0);
}

void keel_tree_enqueue(KeelTreeAgent *agent, const KeelTreeEvent *event) {
    KeelTreeMemory *memory = keel_tree_require_memory(agent);
    if (memory->tree && memory->status != KEEL_TREE_RUNNING) {
        return;
    }
    KeelTreeEvent copy; // The original may lie in the queue.
    keel_value_copy(KEEL_TYPE(KeelTreeEvent), &copy, event);
    keel_array_add(&memory->events, copy);
    agent->flags |= HAS_EVENTS;
}

void keel_tree_drop_events(KeelTreeAgent *agent, size_t count) {
    KeelTreeMemory *memory = agent->memory.data;
    count = count < memory->events.count ? count : memory->events.count;
    if (count == 0) {
        return;
    }
    KeelTreeEvent *events = memory->events.items;
    for (size_t i = 0; i < count; i++) {
        keel_any_free(&events[i].payload);
    }
    memory->events.count -= count;
    memmove(events, events + count, memory->events.count * sizeof *events);
    if (memory->events.count == 0) {
        agent->flags &= ~(uint32_t)HAS_EVENTS;
    }
}

const KeelTreeEvent *keel_tree_find_event(const KeelTreeContext *context, KeelGameplayTag tag) {
    const Run *run = context->run;
    for (size_t i = 0; i < run->event_count; i++) {
        const KeelTreeEvent *event = &keel_tree_memory(run)->events.items[i];
        if (keel_gameplay_tag_matches(event->tag, tag)) {
            return event;
        }
    }
    return NULL;
}

bool keel_tree_has_event(const KeelTreeContext *context, KeelGameplayTag tag) {
    return keel_tree_find_event(context, tag) != NULL;
}

void keel_tree_raise(KeelTreeContext *context, const KeelTreeEvent *event) {
    keel_tree_enqueue(context->run->agent, event);
}
