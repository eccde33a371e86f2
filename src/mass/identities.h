/// What `KeelIdentity` and `KeelGhost` change inside a world.
#pragma once

#include "mass/world_state.h"

/// The rows' ids, or null if they have none.
KEEL_INLINE KeelIdentity *keel_rows_identities(const Chunk *chunk, uint32_t first_row) {
    uint32_t column =
        chunk ? keel_archetype_find(chunk->archetype, KEEL_TYPE(KeelIdentity)) : NO_MEMBER;
    return column == NO_MEMBER ? NULL
                               : (KeelIdentity *)keel_cell_at(&chunk->cells[column], first_row);
}

/// Gives ids to those of the rows that have just got a `KeelIdentity` of 0.
void keel_identities_assign(World *world, Rows rows);

/// Gives new ids to rows that come from another world, if they have ids. All get one, since no rank
/// of a cluster knows which are taken.
void keel_identities_renew(World *world, Rows rows);

/// Stands in for `keel_world_next_key` where an observer is called for entities with ids: it does
/// not depend on what has happened to others.
uint64_t keel_identities_observer_key(World *world, Trigger trigger, Rows rows);

/// Panics if a command that waits in the buffer is for a ghost.
void keel_ghosts_refuse_commands(const World *world, const KeelCommands *commands);
