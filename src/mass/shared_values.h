/// The values of a world's shared fragments: constants, stored once, and writable ones.
#pragma once

#include <keel/core/map.h>
#include <keel/reflect/value.h>

typedef struct SharedValue {
    const KeelType *type;
    void *data;
    size_t users; ///< Groups, and whoever made a writable one until they let go.
    bool writable;
    bool held; ///< A writable one's maker has not let go.
    bool idle; ///< It is on the list for the next sweep.
    uint64_t changed;
    uint64_t serial;          ///< Tells it from a later value at the same address.
    uint64_t hash;            ///< A constant's.
    struct SharedValue *next; ///< Another constant with the same hash.
} SharedValue;

typedef struct SharedValues {
    KEEL_MAP(const void *, SharedValue *) by_address;
    KEEL_MAP(uint64_t, SharedValue *) constants;
    KEEL_ARRAY(SharedValue *) idle;
    uint64_t last_serial;
} SharedValues;

/// The shared value of that type at `data`, or null. Any thread, while none is being added.
SharedValue *keel_shared_values_find(const SharedValues *values, const KeelType *type,
                                     const void *data);

/// The shared value at `data`, or else the constant equal to it. Null means the defaults.
SharedValue *keel_shared_values_intern(SharedValues *values, const KeelType *type,
                                       const void *data);

/// A new writable value, which the caller holds.
SharedValue *keel_shared_values_add_writable(SharedValues *values, const KeelType *type,
                                             const void *data);

/// Counts a user off. The value stays until the next sweep, since commands may point to it.
void keel_shared_values_release(SharedValues *values, SharedValue *value);

/// Files the constants anew, once their values have been changed under them.
void keel_shared_values_refile(SharedValues *values);

/// Frees the values that nobody uses.
void keel_shared_values_sweep(SharedValues *values);

void keel_shared_values_free(SharedValues *values);
