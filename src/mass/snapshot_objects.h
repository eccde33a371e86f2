/// The objects of a snapshot: which they were, and what their saved fields held.
///
/// A snapshot's values name objects by the addresses and weak handles of that moment, and are never
/// shown to the collector. So they still tell an object that has been destroyed since, which a
/// restore makes anew.
#pragma once

#include "mass/image.h"

typedef struct SnapshotObject {
    void *object; ///< As it is now; null once it has been destroyed and collected.
    void *outer;  ///< Likewise.
    const void *former_outer;
    const KeelType *type;
    void *value; ///< Its saved fields. Null for an asset, and for what was already destroyed.
    KeelName id; ///< An asset's.
    bool was_destroyed;
} SnapshotObject;

typedef struct SnapshotObjects {
    /// By their former addresses. The roots come first.
    KEEL_MAP(const void *, SnapshotObject) all;
    size_t root_count;
    KEEL_MAP(KeelWeakObject, const void *) weak; ///< To former addresses.
    bool have_moved;                             ///< As of the last `keel_snapshot_objects_revive`.
} SnapshotObjects;

/// Starts an empty table with its roots.
void keel_snapshot_objects_begin(SnapshotObjects *objects, const KeelObjects *roots);

/// A `ValueVisitor` that adds the objects that the values refer to.
void keel_snapshot_objects_meet(void *objects, const KeelType *type, void *values, size_t count);

/// Copies the objects that were added, and those that they reach.
void keel_snapshot_objects_copy(SnapshotObjects *objects);

/// The entry that a reference in the snapshot's values leads to, or null.
const SnapshotObject *keel_snapshot_objects_follow(const SnapshotObjects *objects,
                                                   const KeelType *type, const void *reference);

/// Finds or makes an object for each entry, and gives it its values. It returns those, for the
/// caller to free.
KeelObjects keel_snapshot_objects_revive(SnapshotObjects *objects, KeelWorld *world);

/// A `ValueVisitor` that leads copies of the snapshot's values to the revived objects.
void keel_snapshot_objects_relink(void *objects, const KeelType *type, void *values, size_t count);

void keel_snapshot_objects_report(SnapshotObjects *objects, KeelReferences *references);

/// Leaves the table empty, and keeps its memory.
void keel_snapshot_objects_clear(SnapshotObjects *objects);

void keel_snapshot_objects_free(SnapshotObjects *objects);
