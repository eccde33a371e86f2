/// Subsystems and processors that a save had and this game lacks. They wait for the next save.
#pragma once

#include <keel/core/map.h>
#include <keel/object/references.h>

/// By their keys in the save.
typedef KEEL_MAP(KeelString, void *) KeptObjects;

KEEL_INLINE void keel_kept_report(KeptObjects *kept, KeelReferences *references) {
    keel_references_add_pointers(references, (void *)kept->values, kept->count, "kept from a save");
}

KEEL_INLINE void keel_kept_free(KeptObjects *kept) {
    keel_map_free(kept);
}
