/// References that reflection cannot see: a class's hook, and referencers that are not objects.
///
/// A reference is reported by address, because the heap writes to it: null if its object was
/// destroyed, the new address if a reload moved it. Reporters run on the heap's thread, in no
/// promised order. They only report: they must not make, destroy, root or name objects.
#pragma once

#include <keel/object/object.h>

KEEL_BEGIN_DECLARATIONS

/// Takes the reports. It is lent for the length of a call.
typedef struct KeelReferences KeelReferences;

/// Override it to report what ignored fields refer to, and pass the call on with `KEEL_SUPER`. What
/// it reports lives as long as `object`. It also runs for default objects, whose ignored fields are
/// zero.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_object_report_references(KeelObject *object, KeelReferences *references);

/// Reports `count` adjacent object pointers, any of which may be null. `label` names them in
/// `keel_object_why_alive`.
KEEL_API void keel_references_add_pointers(KeelReferences *references, void *pointers, size_t count,
                                           const char *label);

/// Reports the object pointer at an address: `keel_references_add(references, &cache->last)`.
#define keel_references_add(references, address)                                                   \
    ((void)sizeof(*(address) == (void *)0),                                                        \
     keel_references_add_pointers(references, address, 1, #address))

/// Reports every object pointer in `count` adjacent values of a reflected type. It returns at once
/// if the type can hold none.
KEEL_API void keel_references_add_values(KeelReferences *references, const KeelType *type,
                                         void *values, size_t count);

/// For `KeelReferencerDesc.report_last`: whether the collection has found the object alive so far.
/// Outside a collection it is true.
KEEL_API bool keel_references_have_reached(const KeelReferences *references, const void *object);

/// Something that is no object, but keeps objects alive.
typedef struct KeelReferencerDesc {
    const char *name; ///< For `keel_object_why_alive`. It is copied.
    void (*report)(void *context, KeelReferences *references);
    void *context;
    /// In place of `report` or beside it, for another collector whose references depend on which
    /// objects live. It is called once all else has been traced, with round 0, and again for as
    /// long as what such functions report leads to more objects.
    void (*report_last)(void *context, KeelReferences *references, uint32_t round);
} KeelReferencerDesc;

/// A registered referencer. Its heap owns it, and frees it at the latest with itself.
typedef struct KeelReferencer KeelReferencer;

/// Has every collection on the heap of `any_object` call `desc->report`.
KEEL_API KeelReferencer *keel_referencer_add(const void *any_object,
                                             const KeelReferencerDesc *desc);

/// Unregisters and frees a referencer. Null does nothing.
KEEL_API void keel_referencer_remove(KeelReferencer *referencer);

KEEL_END_DECLARATIONS

#include <keel/object/references.gen.h>
