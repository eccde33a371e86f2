/// Where a trace of references starts, and what takes the reports.
#pragma once

#include "object/heap_state.h"

/// The first member of whatever follows references.
struct KeelReferences {
    /// Takes `count` values of a type that holds objects or, if it is null, object pointers.
    void (*take)(KeelReferences *references, const KeelType *type, void *values, size_t count,
                 const char *label);
    const KeelReferencer *referencer; ///< The one that is reporting, if any is.
    bool is_marking;
};

/// Reports the heap's root, default objects and assets, and the root set. The last is reported by
/// value, since its objects are the keys of a map.
void keel_heap_report_own_roots(KeelHeap *heap, KeelReferences *references);

/// Has each referencer report. A marking must also call `keel_heap_report_last`.
void keel_heap_report_referencers(KeelHeap *heap, KeelReferences *references);

/// Calls each referencer's `report_last`.
void keel_heap_report_last(KeelHeap *heap, KeelReferences *references, uint32_t round);

/// Is shown the address of an object pointer, which may be null.
typedef void KeelPointerVisitor(void *context, void **pointer);

/// Visits each object pointer of one report.
void keel_report_visit(const KeelType *type, void *values, size_t count,
                       KeelPointerVisitor *visitor, void *context);
