#include "object/scan_plan.h"

#include "object/hooks.h"

enum {
    MAX_UNROLLED_LENGTH = 64
};

/// It goes backwards, so that the marker's stack gives pointers back in the order of the fields,
/// which tends to be the order in which their objects lie.
static void add_value(KeelScanPlan *plan, const KeelType *type, size_t offset) {
    if (!(type->flags & KEEL_TYPE_HOLDS_OBJECTS)) {
        return;
    }
    if (type->kind == KEEL_KIND_OBJECT_POINTER) {
        keel_array_add(&plan->pointers, offset);
    } else if (type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_CLASS) {
        for (size_t i = type->property_count; i-- > 0;) {
            add_value(plan, type->properties[i].type, offset + type->properties[i].offset);
        }
    } else if (type->kind == KEEL_KIND_FIXED_ARRAY && type->length <= MAX_UNROLLED_LENGTH) {
        for (size_t i = type->length; i-- > 0;) {
            add_value(plan, type->element, offset + i * type->element->size);
        }
    } else {
        keel_array_add(&plan->containers, (KeelScanField){offset, type});
    }
}

void keel_scan_plan_make(KeelScanPlan *plan, const KeelType *type) {
    keel_array_clear(&plan->pointers);
    keel_array_clear(&plan->containers);
    add_value(plan, type, 0);
    plan->has_hook =
        type->kind == KEEL_KIND_CLASS && keel_class_has_hook(type, "keel_object_report_references");
    plan->has_more = plan->has_hook || plan->containers.count > 0;
}

void keel_scan_plan_free(KeelScanPlan *plan) {
    keel_array_free(&plan->pointers);
    keel_array_free(&plan->containers);
}
