/// Where a type's object pointers lie, flattened so that marking need not walk its properties.
#pragma once

#include <keel/core/array.h>
#include <keel/reflect/type.h>

/// A container or a `KeelAny` that may hold objects.
typedef struct KeelScanField {
    size_t offset;
    const KeelType *type;
} KeelScanField;

typedef struct KeelScanPlan {
    KEEL_ARRAY(size_t) pointers; ///< Their offsets, the last first.
    KEEL_ARRAY(KeelScanField) containers;
    bool has_hook;
    bool has_more; ///< Containers or a hook.
} KeelScanPlan;

/// Plans the scan of `type`, in the memory of what `plan` held before.
void keel_scan_plan_make(KeelScanPlan *plan, const KeelType *type);

void keel_scan_plan_free(KeelScanPlan *plan);
