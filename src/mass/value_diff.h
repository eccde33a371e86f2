/// Finds the first difference between values of two snapshots, and in the objects that they reach.
#pragma once

#include "mass/snapshot_objects.h"

/// Two objects that stand in the same place, and have yet to be compared.
typedef struct ObjectPair {
    const SnapshotObject *sides[2];
    KeelString path;
} ObjectPair;

/// The living entities, each with its id or 0.
typedef KEEL_MAP(KeelEntity, uint64_t) EntityIds;

typedef struct ValueDiff {
    const SnapshotObjects *objects[2];
    KeelString path;     ///< To what is being compared; afterwards, to the difference.
    KeelString found[2]; ///< What each side has there.
    KEEL_MAP(const SnapshotObject *, const SnapshotObject *) partners[2];
    KEEL_ARRAY(ObjectPair) pending;
    bool has_ids;
    EntityIds ids[2];
} ValueDiff;

/// Has the two count as one wherever they are referred to. They are not compared.
void keel_value_diff_pair(ValueDiff *diff, const SnapshotObject *a, const SnapshotObject *b);

/// Whether two values of `type` differ. The path starts with the type's name.
bool keel_value_diff(ValueDiff *diff, const KeelType *type, const void *a, const void *b);

void keel_value_diff_free(ValueDiff *diff);
