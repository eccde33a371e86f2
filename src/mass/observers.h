/// Calls the observers of a change. What they ask for waits in the world's `reactions`.
#pragma once

#include "mass/world_state.h"

/// Something that happens to rows.
typedef struct Notice {
    Trigger trigger;
    const KeelType *type; ///< Null stands for every type that the rows have.
    const void *event;
    KeelCause cause;
} Notice;

/// Calls the observers that the notice and the rows' archetype concern. With a null chunk, it
/// calls those that ask for no entity.
void keel_observers_notify(World *world, const Notice *notice, Rows rows);

/// Calls the remove observers of every entity. Each sees the whole world still there, and what they
/// ask for is dropped.
void keel_observers_notify_all_leave(World *world);

/// Calls the load observers of every entity.
void keel_observers_notify_all_loaded(World *world);

/// Whether an observer runs when an entity of the archetype has gained `type`, or will lose it.
bool keel_observers_watch(const World *world, Archetype *archetype, Trigger trigger,
                          const KeelType *type);

/// Tells of a change that gameplay made to some rows.
KEEL_ALWAYS_INLINE void keel_observers_notify_rows(World *world, Trigger trigger,
                                                   const KeelType *type, Rows rows) {
    if (KEEL_UNLIKELY(keel_archetype_may_be_observed(rows.chunk->archetype, trigger))) {
        keel_observers_notify(world, &(Notice){.trigger = trigger, .type = type}, rows);
    }
}

/// The same, for one entity.
KEEL_ALWAYS_INLINE void keel_observers_notify_row(World *world, Trigger trigger,
                                                  const KeelType *type, Row row) {
    keel_observers_notify_rows(world, trigger, type, (Rows){row.chunk, row.index, 1});
}
