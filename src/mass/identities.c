#include "mass/identities.h"

#include <inttypes.h>

uint64_t keel_world_last_identity(const KeelWorld *world) {
    return keel_world_state(world, "keel_world_last_identity")->last_identity;
}

void keel_identities_assign(World *world, Rows rows) {
    KeelIdentity *identities = keel_rows_identities(rows.chunk, rows.first);
    for (uint32_t row = 0; row < rows.count; row++) {
        identities[row].id = identities[row].id ? identities[row].id : ++world->last_identity;
    }
}

void keel_identities_renew(World *world, Rows rows) {
    KeelIdentity *identities = keel_rows_identities(rows.chunk, rows.first);
    for (uint32_t row = 0; identities && row < rows.count; row++) {
        identities[row].id = ++world->last_identity;
    }
}

uint64_t keel_identities_observer_key(World *world, Trigger trigger, Rows rows) {
    uint64_t key = keel_hash_mix(keel_world_frame_key(world), trigger);
    if (trigger != TRIGGER_EVENT) {
        return key;
    }
    uint64_t id = keel_rows_identities(rows.chunk, rows.first)->id;
    return keel_hash_mix(key, ++*keel_map_find_or_add(&world->event_counts, id));
}

void keel_ghosts_refuse_commands(const World *world, const KeelCommands *commands) {
    for (size_t i = 0; i < commands->targets.count; i++) {
        Row row = keel_storage_find(&world->storage, commands->targets.items[i]);
        KEEL_REQUIRE(
            !row.chunk || !keel_archetype_has(row.chunk->archetype, KEEL_TYPE(KeelGhost)),
            "a processor or an observer issued a command for a KeelGhost, which is a read-only "
            "copy of "
            "another rank's entity; let each entity read its neighbours and change itself");
    }
}
