/// Changes all the entities of a query, a chunk at a time.
///
/// Each call is one run of the query, and is otherwise like its namesake in `keel/mass/entity.h`.
/// It returns how many entities the query took. The observers' commands apply at the end.
#pragma once

#include <keel/mass/query.h>

KEEL_BEGIN_DECLARATIONS

/// Destroys the entities.
KEEL_API size_t keel_batch_destroy(KeelQuery *query);

/// Gives a fragment or tag to those that lack it. A tag moves no data.
KEEL_API size_t keel_batch_add_type(KeelQuery *query, const KeelType *type);

/// `keel_batch_add(query, Dead)`
#define keel_batch_add(query, T) keel_batch_add_type(query, KEEL_TYPE(T))

/// Gives each a fragment with this value; null means the defaults.
KEEL_API size_t keel_batch_set_type(KeelQuery *query, const KeelType *type, const void *value);

/// `keel_batch_set(query, Health, .value = 50)`
#define keel_batch_set(query, T, ...)                                                              \
    keel_batch_set_type(query, KEEL_TYPE(T), KEEL_TEMPORARY(T, __VA_ARGS__))

/// Takes a fragment or tag from those that have it.
KEEL_API size_t keel_batch_remove_type(KeelQuery *query, const KeelType *type);

/// `keel_batch_remove(query, Dead)`
#define keel_batch_remove(query, T) keel_batch_remove_type(query, KEEL_TYPE(T))

KEEL_END_DECLARATIONS
