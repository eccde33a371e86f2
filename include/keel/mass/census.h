/// What a world holds, for tools that know none of its types.
///
/// Call these on the engine's thread, outside processors.
#pragma once

#include <keel/mass/world.h>

KEEL_BEGIN_DECLARATIONS

/// The types of an archetype: fragments, chunk fragments, shared fragments and tags, each sort by
/// name. The world owns them until a module is unloaded or reloaded.
typedef struct KeelArchetypeTypes {
    const KeelType *const *items;
    size_t count;
} KeelArchetypeTypes;

/// The entities that have one set of types.
typedef struct KeelArchetypeStats {
    KeelArchetypeTypes types;
    size_t entities, chunks;
    size_t bytes; ///< Of the chunks' rows, used or not, without what strings and containers own.
} KeelArchetypeStats;

/// Free it with `keel_array_free`.
typedef KEEL_ARRAY(KeelArchetypeStats) KeelCensus;

/// The archetypes that have entities, in storage order. The caller frees the list.
KEEL_API KeelCensus keel_world_census(const KeelWorld *world);

/// The types of the entity's archetype; none if it is dead.
KEEL_API KeelArchetypeTypes keel_entity_archetype(const KeelWorld *world, KeelEntity entity);

/// Whether the entity has that shared fragment as a constant, which must not be written.
KEEL_API bool keel_entity_shares_constant(const KeelWorld *world, KeelEntity entity,
                                          const KeelType *type);

KEEL_END_DECLARATIONS
