#include "landmarks.h"

#include "corner_queue.h"

#include <keel/core/memory.h>

/// Queues the corner of each region whose `remoteness` is greatest.
static void queue_most_remote(const CornerGraph *graph, const Cost *remoteness,
                              CornerQueue *queue) {
    QueuedCorner *best = KEEL_NEW_ARRAY(QueuedCorner, graph->region_count + 1);
    for (uint32_t corner = 0; corner < graph->corners.count; corner++) {
        QueuedCorner *of_region =
            &best[cell_info(graph, graph->corners.items[corner].cell)->region];
        // One more, so that 0 is left for regions without corners.
        if (remoteness[corner] + 1 > of_region->priority) {
            *of_region = (QueuedCorner){remoteness[corner] + 1, corner};
        }
    }
    for (uint32_t region = 1; region <= graph->region_count; region++) {
        if (best[region].priority > 0) {
            corner_queue_push(queue, best[region].corner, 0);
        }
    }
    keel_free(best);
}

/// Dijkstra's algorithm from the queued corners. Regions are apart, so one run serves them all.
static void measure_distances(const CornerGraph *graph, CornerQueue *queue, Cost *distances) {
    const Corner *corners = graph->corners.items;
    for (size_t corner = 0; corner < graph->corners.count; corner++) {
        distances[corner] = INT64_MAX;
    }
    for (size_t i = 0; i < queue->count; i++) {
        distances[queue->items[i].corner] = 0;
    }
    while (queue->count > 0) {
        QueuedCorner nearest = corner_queue_pop(queue);
        if (nearest.priority > distances[nearest.corner]) {
            continue;
        }
        const Corner *from = &corners[nearest.corner];
        for (size_t i = 0; i < from->link_count; i++) {
            uint32_t next = graph->links.items[from->first_link + i];
            Cost distance = nearest.priority + direct_cost(from->cell, corners[next].cell);
            if (distance < distances[next]) {
                distances[next] = distance;
                corner_queue_push(queue, next, distance);
            }
        }
    }
}

Bearings *keel_landmarks_survey(const CornerGraph *graph) {
    size_t count = graph->corners.count;
    Bearings *bearings = KEEL_NEW_ARRAY(Bearings, count);
    Cost *distances = KEEL_NEW_ARRAY(Cost, count);
    Cost *remoteness = KEEL_NEW_ARRAY(Cost, count);
    CornerQueue queue = {0};
    // Each landmark is as far as can be from all before it.
    for (size_t landmark = 0; landmark < LANDMARK_COUNT; landmark++) {
        queue_most_remote(graph, remoteness, &queue);
        measure_distances(graph, &queue, distances);
        for (size_t corner = 0; corner < count; corner++) {
            bearings[corner].to[landmark] = distances[corner];
            if (landmark == 0 || distances[corner] < remoteness[corner]) {
                remoteness[corner] = distances[corner];
            }
        }
    }
    keel_array_free(&queue);
    keel_free(remoteness);
    keel_free(distances);
    return bearings;
}
