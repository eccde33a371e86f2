/// Lists of bindings, and broadcasts to them.
#include <keel/core/memory.h>
#include <keel/object/delegate.h>

#include <string.h>

enum {
    LISTENERS_ON_STACK = 16
};

/// A broadcast works from a copy and never looks at its delegate again, so a listener may move or
/// free that. Removals find the copy instead.
typedef struct Broadcast {
    const KeelDelegate *source; ///< The delegate's array, which stays put when the delegate moves.
    KeelDelegate *listeners;
    size_t count;
    struct Broadcast *enclosing;
} Broadcast;

static _Thread_local Broadcast *innermost;

static bool same_binding(const KeelDelegate *a, const KeelDelegate *b) {
    return a->function == b->function && a->object.slot == b->object.slot &&
           a->object.generation == b->object.generation;
}

/// Takes one listener, or with null all, out of the broadcasts that are under way.
static void cancel_calls(const KeelMulticast *multicast, const KeelDelegate *listener) {
    for (Broadcast *broadcast = innermost; broadcast; broadcast = broadcast->enclosing) {
        bool is_concerned = broadcast->source == multicast->listeners.items;
        for (size_t i = 0; is_concerned && i < broadcast->count; i++) {
            if (!listener || same_binding(&broadcast->listeners[i], listener)) {
                broadcast->listeners[i].function = NULL;
            }
        }
    }
}

/// Drops the listeners that have lapsed, and finds `wanted` among the rest.
static size_t prune_and_find(KeelMulticast *multicast, const KeelDelegate *wanted) {
    size_t kept = 0, found = KEEL_NOT_FOUND;
    KeelDelegate *listeners = multicast->listeners.items;
    for (size_t i = 0; multicast->is_bound && i < multicast->listeners.count; i++) {
        if (keel_delegate_is_bound_raw(&listeners[i])) {
            found = same_binding(&listeners[i], wanted) ? kept : found;
            listeners[kept++] = listeners[i];
        }
    }
    multicast->listeners.count = kept;
    return found;
}

bool keel_multicast_add_raw(KeelMulticast *multicast, KeelDelegate listener) {
    if (!keel_delegate_is_bound_raw(&listener) ||
        prune_and_find(multicast, &listener) != KEEL_NOT_FOUND) {
        return false;
    }
    uintptr_t before = (uintptr_t)multicast->listeners.items;
    keel_array_add(&multicast->listeners, listener);
    multicast->is_bound = true;
    for (Broadcast *broadcast = innermost; broadcast; broadcast = broadcast->enclosing) {
        if ((uintptr_t)broadcast->source == before) {
            broadcast->source = multicast->listeners.items;
        }
    }
    return true;
}

bool keel_multicast_remove_raw(KeelMulticast *multicast, KeelDelegate listener) {
    size_t position = prune_and_find(multicast, &listener);
    if (position != KEEL_NOT_FOUND) {
        cancel_calls(multicast, &listener);
        keel_array_remove(&multicast->listeners, position);
    }
    multicast->is_bound = multicast->listeners.count > 0;
    return position != KEEL_NOT_FOUND;
}

void keel_multicast_clear_raw(KeelMulticast *multicast) {
    cancel_calls(multicast, NULL);
    keel_array_free(&multicast->listeners);
    multicast->is_bound = false;
}

size_t keel_multicast_count_raw(const KeelMulticast *multicast) {
    size_t count = 0;
    for (size_t i = 0; multicast->is_bound && i < multicast->listeners.count; i++) {
        count += keel_delegate_is_bound_raw(&multicast->listeners.items[i]);
    }
    return count;
}

void keel_broadcast_raw(const KeelMulticast *multicast, KeelValue event) {
    size_t count = multicast->is_bound ? multicast->listeners.count : 0;
    if (count == 0) {
        return;
    }
    KeelDelegate few[LISTENERS_ON_STACK];
    KeelDelegate *copy = count <= KEEL_COUNT(few) ? few : KEEL_NEW_ARRAY(KeelDelegate, count);
    memcpy(copy, multicast->listeners.items, count * sizeof *copy);
    Broadcast broadcast = {multicast->listeners.items, copy, count, innermost};
    innermost = &broadcast;
    for (size_t i = 0; i < count; i++) {
        keel_delegate_call_raw(&copy[i], event, KEEL_NO_RESULT);
    }
    innermost = broadcast.enclosing;
    if (copy != few) {
        keel_free(copy);
    }
}
