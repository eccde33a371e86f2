/// The steps of a collection, in their order.
#include "object/destruction.h"
#include "object/mark_sharing.h"

#include <keel/core/memory.h>
#include <keel/object/collector.h>

enum {
    /// Less work than this is not worth waking a thread for.
    ITEMS_BEFORE_SHARING = 16384,
    FRAMES_OF_A_SWEEP = 16,
    MIN_SWEEP_SHARE = 1024,
};

/// Plans are made anew for each marking, so none outlives a reload.
static KeelScanPlan *make_plans(const KeelHeap *heap) {
    KeelScanPlan *plans = KEEL_NEW_ARRAY(KeelScanPlan, heap->classes.count);
    for (size_t i = 0; i < heap->classes.count; i++) {
        const void *default_object = heap->classes.items[i].default_object;
        if (default_object) {
            keel_scan_plan_make(&plans[i], keel_object_type(default_object));
        }
    }
    return plans;
}

static void free_plans(const KeelHeap *heap, KeelScanPlan *plans) {
    for (size_t i = 0; i < heap->classes.count; i++) {
        if (heap->classes.items[i].default_object) {
            keel_scan_plan_free(&plans[i]);
        }
    }
    keel_free(plans);
}

static void empty_stack(KeelMarker *marker, KeelTasks *tasks) {
    size_t limit = keel_tasks_thread_count(tasks) > 1 ? ITEMS_BEFORE_SHARING : SIZE_MAX;
    if (keel_marker_run(marker, limit, false)) {
        keel_marker_run_shared(marker, tasks);
    }
}

static void trace(KeelMarker *marker, KeelTasks *tasks) {
    while (marker->stack.count > 0) {
        empty_stack(marker, tasks);
        while (marker->hooked.count > 0) {
            keel_object_report_references(keel_array_pop(&marker->hooked), &marker->references);
        }
    }
}

static void mark_reachable(KeelHeap *heap, KeelTasks *tasks) {
    KeelScanPlan *plans = make_plans(heap);
    KeelMarker marker;
    heap->front.colour ^= KEEL_HEADER_COLOUR;
    keel_heap_start_tracing(heap);
    keel_marker_open(&marker, heap, plans);
    keel_heap_report_own_roots(heap, &marker.references);
    keel_heap_report_referencers(heap, &marker.references);
    for (uint32_t round = 0; marker.stack.count > 0; round++) {
        trace(&marker, tasks);
        keel_heap_report_last(heap, &marker.references, round);
    }
    keel_marker_close(&marker);
    heap->is_tracing = false;
    free_plans(heap, plans);
}

static void sweep(KeelHeap *heap, size_t limit) {
    size_t done = keel_heap_finish_dead(heap, limit);
    while (done < limit && heap->bins.unswept.count > 0) {
        done += keel_bins_sweep_page(&heap->bins, heap->front.colour);
    }
}

static void mark(KeelHeap *heap, KeelTasks *tasks) {
    sweep(heap, SIZE_MAX);
    keel_heap_find_new_mortals(heap);
    mark_reachable(heap, tasks);
    heap->collections++;
    size_t dead = keel_bins_start_sweep(&heap->bins);
    if (dead == 0) {
        return;
    }
    keel_weak_table_clear_dead(&heap->weak, heap);
    keel_heap_begin_dead(heap);
    keel_names_refresh(&heap->names, heap);
    heap->sweep_share = MIN_SWEEP_SHARE + (dead + heap->unfinished.count) / FRAMES_OF_A_SWEEP;
}

void keel_heap_mark(const void *any_object, KeelTasks *tasks) {
    mark(keel_heap_to_collect(any_object, __func__), tasks);
}

bool keel_heap_sweep(const void *any_object, size_t objects) {
    KeelHeap *heap = keel_heap_to_collect(any_object, __func__);
    if (heap->bins.unswept.count > 0) {
        sweep(heap, objects > 0 ? objects : heap->sweep_share);
    }
    return heap->bins.unswept.count > 0;
}

void keel_heap_collect(const void *any_object, KeelTasks *tasks) {
    KeelHeap *heap = keel_heap_to_collect(any_object, __func__);
    mark(heap, tasks);
    sweep(heap, SIZE_MAX);
}

KeelHeapStats keel_heap_stats(const void *any_object) {
    const KeelHeap *heap = keel_heap_of(any_object, __func__);
    KeelHeapStats stats = {.collections = heap->collections};
    for (size_t i = 0; i < heap->bins.pages.count; i++) {
        const KeelPage *page = heap->bins.pages.items[i];
        stats.objects += keel_page_object_count(page) - page->dead;
        stats.unswept += page->dead;
        stats.bytes += page->page_count * KEEL_MANAGED_PAGE_SIZE;
    }
    return stats;
}
