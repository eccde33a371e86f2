/// The corners that a search has yet to visit, as a binary heap.
#pragma once

#include "corner_graph.h"

typedef struct QueuedCorner {
    Cost priority;
    uint32_t corner;
} QueuedCorner;

typedef KEEL_ARRAY(QueuedCorner) CornerQueue;

/// Puts `entry` in the hole, or above it. It passes its equals, so that a search follows one of
/// many equally short ways to its end.
KEEL_INLINE void corner_queue_raise(QueuedCorner *heap, size_t hole, QueuedCorner entry) {
    while (hole > 0 && entry.priority <= heap[(hole - 1) / 2].priority) {
        heap[hole] = heap[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap[hole] = entry;
}

KEEL_INLINE void corner_queue_push(CornerQueue *queue, uint32_t corner, Cost priority) {
    QueuedCorner entry = {priority, corner};
    keel_array_add(queue, entry);
    corner_queue_raise(queue->items, queue->count - 1, entry);
}

/// Removes the entry with the lowest priority.
KEEL_INLINE QueuedCorner corner_queue_pop(CornerQueue *queue) {
    QueuedCorner last = keel_array_pop(queue);
    QueuedCorner *heap = queue->items, lowest = heap[0];
    // The last entry nearly always belongs at the bottom, so sink the hole without comparing to it.
    size_t hole = 0;
    for (size_t child = 1; child < queue->count; child = 2 * hole + 1) {
        child += heap[child + 1].priority < heap[child].priority && child + 1 < queue->count;
        heap[hole] = heap[child];
        hole = child;
    }
    corner_queue_raise(heap, hole, last);
    return lowest;
}
