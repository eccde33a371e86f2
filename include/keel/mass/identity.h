/// What lets a world give the same results however its entities are spread over slots or processes.
#pragma once

#include <keel/mass/world.h>

KEEL_BEGIN_DECLARATIONS

/// An entity with one is known by this id, and not by its slot, in the hash, in its random streams
/// and in the order of neighbours.
KEEL_STRUCT(fragment)
typedef struct KeelIdentity {
    /// Unique in its world. One that is added as 0 gets the next of 1, 2, 3…, before observers run.
    KEEL_PROPERTY(readonly)
    uint64_t id;
} KeelIdentity;

/// Marks a copy of an entity that is really elsewhere. The spatial grid and lookups by handle find
/// it; the hash does not, nor does a query, processor or observer unless it names this tag. A
/// processor's or an observer's command for a ghost panics.
KEEL_STRUCT(tag)
typedef struct KeelGhost KeelGhost;

/// The last id that the world has given out. Processors may call it.
KEEL_API uint64_t keel_world_last_identity(const KeelWorld *world);

KEEL_END_DECLARATIONS

#include <keel/mass/identity.gen.h>
