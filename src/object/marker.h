/// One thread's part in a marking.
#pragma once

#include "object/roots.h"
#include "object/scan_plan.h"

/// An object to look at. With a `reference`, that is all that is known of it, and the reference is
/// cleared if the object turns out destroyed. Without one, it is marked but not yet scanned.
typedef struct KeelMarkItem {
    void *object;
    void **reference;
} KeelMarkItem;

typedef KEEL_ARRAY(KeelMarkItem) KeelMarkStack;

/// Marks not yet added to their page's count. The fronts of pages all fall in the same few sets of
/// the processor's cache, so they are touched as seldom as can be.
typedef struct KeelPageTally {
    KeelPage *page;
    uint32_t marked;
} KeelPageTally;

typedef struct KeelMarker {
    _Alignas(128) KeelReferences references;
    const KeelHeap *heap;
    const KeelScanPlan *plans; ///< By `KeelType.id`.
    KeelMarkStack stack;
    KeelObjects hooked; ///< Marked objects whose reference hook has yet to run.
    KeelPageTally *tallies;
    size_t tally_mask;
    KeelScanPlan report_plan;
} KeelMarker;

/// Readies a marker to give the heap's colour to the objects that are reported to it.
void keel_marker_open(KeelMarker *marker, const KeelHeap *heap, const KeelScanPlan *plans);

/// Works off up to `limit` items of the stack, and tells whether any are left. `is_shared` says
/// that other markers are running.
bool keel_marker_run(KeelMarker *marker, size_t limit, bool is_shared);

/// Adds its marks to the pages' counts, and frees it.
void keel_marker_close(KeelMarker *marker);
