#include "module/dependency_order.h"

#include <keel/core/map.h>

#include <string.h>

typedef struct Sorter {
    const Dependants *dependants;
    KEEL_MAP(KeelString, size_t) waiting; ///< The positions of those that are not yet in the order.
} Sorter;

static size_t position_of(const Sorter *sorter, const char *name) {
    const size_t *position = keel_map_find(&sorter->waiting, keel_string_borrow(name));
    return position ? *position : KEEL_NOT_FOUND;
}

/// The first dependency that is still waiting, or null.
static const KeelMention *blocker_of(const Sorter *sorter, size_t position) {
    const KeelMentions *depends = sorter->dependants->items[position].depends;
    for (size_t index = 0; index < depends->count; index++) {
        if (position_of(sorter, depends->items[index].name) != KEEL_NOT_FOUND) {
            return &depends->items[index];
        }
    }
    return NULL;
}

static size_t first_by_name(const Sorter *sorter, size_t a, size_t b) {
    const Dependant *items = sorter->dependants->items;
    return a != KEEL_NOT_FOUND && strcmp(items[a].name, items[b].name) < 0 ? a : b;
}

static size_t first_ready(const Sorter *sorter) {
    size_t first = KEEL_NOT_FOUND;
    for (size_t index = 0; index < sorter->waiting.count; index++) {
        if (!blocker_of(sorter, sorter->waiting.values[index])) {
            first = first_by_name(sorter, first, sorter->waiting.values[index]);
        }
    }
    return first;
}

static size_t follow_blocker(const Sorter *sorter, size_t position) {
    return position_of(sorter, blocker_of(sorter, position)->name);
}

/// With nothing ready, the first by name on some cycle.
static size_t find_cycle(const Sorter *sorter) {
    // One lap of this many steps must end on a cycle, and a second goes all round it.
    size_t position = sorter->waiting.values[0];
    for (size_t step = 0; step < sorter->waiting.count; step++) {
        position = follow_blocker(sorter, position);
    }
    size_t first = position;
    for (size_t step = 0; step < sorter->waiting.count; step++) {
        position = follow_blocker(sorter, position);
        first = first_by_name(sorter, first, position);
    }
    return first;
}

static void report_cycle(const Sorter *sorter, size_t start, const char *things,
                         KeelErrors *errors) {
    KeelString chain = keel_string(sorter->dependants->items[start].name);
    size_t position = start;
    do {
        const KeelMention *blocker = blocker_of(sorter, position);
        keel_string_append_format(&chain, " -> %s (%s:%u)", blocker->name, blocker->place.file,
                                  blocker->place.line);
        position = position_of(sorter, blocker->name);
    } while (position != start);
    keel_errors_add(errors, KEEL_ERROR_CYCLE, blocker_of(sorter, start)->place,
                    "%s depend on each other in a cycle: %s", things, chain.chars);
    keel_string_free(&chain);
}

DependencyOrder keel_dependency_order(const Dependants *dependants, const char *things,
                                      KeelErrors *errors) {
    Sorter sorter = {.dependants = dependants};
    for (size_t index = 0; index < dependants->count; index++) {
        keel_map_add(&sorter.waiting, keel_string_borrow(dependants->items[index].name), index);
    }
    DependencyOrder order = {0};
    while (sorter.waiting.count > 0) {
        size_t next = first_ready(&sorter);
        if (next == KEEL_NOT_FOUND) {
            next = find_cycle(&sorter);
            report_cycle(&sorter, next, things, errors);
        }
        keel_array_add(&order, next);
        keel_map_remove(&sorter.waiting, keel_string_borrow(dependants->items[next].name));
    }
    keel_map_free(&sorter.waiting);
    return order;
}
