/// Structural changes to all the entities of a chunk, with their observers.
#pragma once

#include "mass/world_state.h"

/// Destroys the chunk's entities, none of which may have children.
void keel_chunk_change_destroy(World *world, Chunk *chunk);

/// Gives a type to a chunk that lacks it. `value`, which may be null, must not lie in a chunk.
void keel_chunk_change_add(World *world, Chunk *chunk, const KeelType *type, const void *value);

/// Overwrites a type, other than `KeelParent`, that the chunk has.
void keel_chunk_change_overwrite(World *world, Chunk *chunk, const KeelType *type,
                                 const void *value);

/// Takes a type from a chunk that has it.
void keel_chunk_change_remove(World *world, Chunk *chunk, const KeelType *type);

/// Whether one of the chunk's entities has children.
bool keel_chunk_has_parents(World *world, const Chunk *chunk);
