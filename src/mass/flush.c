#include "mass/flush.h"

#include "mass/change.h"

#include <string.h>

#define MAX_ROUNDS 128

typedef struct Flush {
    World *world;
    Segment *segments; ///< Sorted by number.
    size_t segment_count;
    uint32_t salt;
    bool is_reaction; ///< What its commands set off waits for the next round.
    KEEL_ARRAY(KeelEntity) spawned;
} Flush;

static KeelEntity find_spawned(const Flush *flush, KeelEntity provisional) {
    uint64_t number = provisional.index - MAX_ENTITIES;
    size_t low = 0;
    for (size_t high = flush->segment_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(flush->segments[middle].number <= number ? &low : &high) = middle;
    }
    const Segment *segment = &flush->segments[low];
    uint32_t nth = provisional.generation - flush->salt;
    bool exists = segment->number == number && nth < segment->spawn_count &&
                  segment->first_spawned + nth < flush->spawned.count;
    return exists ? flush->spawned.items[segment->first_spawned + nth] : KEEL_NO_ENTITY;
}

KEEL_ALWAYS_INLINE KeelEntity real_handle(const Flush *flush, KeelEntity entity) {
    return KEEL_LIKELY(entity.index < MAX_ENTITIES) ? entity : find_spawned(flush, entity);
}

static void make_real(void *flush, void *reference, const KeelType *type,
                      const KeelProperty *property) {
    (void)type;
    (void)property;
    KeelEntity *entity = reference;
    *entity = real_handle(flush, *entity);
}

static void make_handles_real(Flush *flush, const KeelCommands *buffer, KeelValue value) {
    if (value.data && (value.type->flags & KEEL_TYPE_HOLDS_ENTITIES) &&
        !keel_command_buffer_borrows(buffer, value.type, value.data)) {
        keel_value_visit(value.type, (void *)value.data, KEEL_TYPE_HOLDS_ENTITIES, make_real,
                         flush);
    }
}

KEEL_ALWAYS_INLINE void finish_command(const Flush *flush) {
    if (!flush->is_reaction) {
        keel_flush_any_reactions(flush->world);
    }
}

static void spawn(Flush *flush, const KeelCommands *buffer, const SpawnCommand *command) {
    for (size_t i = 0; i < command->value_count; i++) {
        make_handles_real(flush, buffer, command->values[i]);
    }
    KeelValues values = {command->values, command->value_count};
    keel_array_add(&flush->spawned, keel_change_spawn(flush->world, command->config, values));
}

static void send(World *world, const Command *command, KeelEntity target, bool has_target) {
    Row row = keel_storage_find(&world->storage, target);
    if (row.chunk || !has_target) {
        Notice notice = {.trigger = TRIGGER_EVENT,
                         .type = command->type,
                         .event = command->value ? command->value : command->type->defaults};
        keel_observers_notify(world, &notice, (Rows){row.chunk, row.index, 1});
    }
}

static void apply_with_value(Flush *flush, const KeelCommands *buffer, const Command *command,
                             KeelEntity target) {
    if (command->verb == VERB_SPAWN) {
        spawn(flush, buffer, command->value);
    } else {
        make_handles_real(flush, buffer, (KeelValue){command->type, command->value});
        if (command->verb == VERB_SET) {
            keel_change_set(flush->world, real_handle(flush, target), command->type,
                            command->value);
        } else {
            send(flush->world, command, real_handle(flush, target),
                 !keel_entity_equal(target, KEEL_NO_ENTITY));
        }
    }
    finish_command(flush);
}

/// The chunk whose rows are exactly these entities, or null.
static Chunk *whole_chunk(const Storage *storage, const KeelEntity *targets, uint32_t count) {
    Chunk *chunk = keel_storage_find(storage, targets[0]).chunk;
    bool whole = chunk && chunk->count == count &&
                 memcmp(chunk->entities, targets, count * sizeof(KeelEntity)) == 0;
    return whole ? chunk : NULL;
}

static bool retag_chunk(World *world, Chunk *chunk, const Command *command) {
    Storage *storage = &world->storage;
    bool adds = command->verb == VERB_ADD;
    if (keel_archetype_has(chunk->archetype, command->type) == adds) {
        return true;
    }
    Archetype *to = keel_archetypes_cross(&storage->archetypes, chunk->archetype, command->type).to;
    // A sparse chunk's rows are better off joining others.
    if (chunk->count < to->max_rows / 2 ||
        keel_observers_watch(world, adds ? to : chunk->archetype,
                             adds ? TRIGGER_ADD : TRIGGER_REMOVE, command->type)) {
        return false;
    }
    keel_storage_relabel(storage, chunk, keel_storage_group_across(storage, chunk, to));
    return true;
}

/// Applies a run to a whole chunk at once, if it is that and no observer could tell.
static bool apply_to_chunk(World *world, const Command *command, const KeelEntity *targets) {
    Chunk *chunk = whole_chunk(&world->storage, targets, command->count);
    if (!chunk) {
        return false;
    }
    if (command->verb != VERB_DESTROY) {
        return (command->type->flags & KEEL_TYPE_TAG) && retag_chunk(world, chunk, command);
    }
    if (keel_observers_watch(world, chunk->archetype, TRIGGER_REMOVE, NULL)) {
        return false;
    }
    keel_storage_destroy_chunk(&world->storage, chunk);
    return true;
}

static void apply_run(const Flush *flush, const Command *command, const KeelEntity *targets) {
    World *world = flush->world;
    if (command->count > 1 && apply_to_chunk(world, command, targets)) {
        return;
    }
    for (uint32_t i = 0; i < command->count; i++) {
        KeelEntity target = real_handle(flush, targets[i]);
        if (command->verb == VERB_ADD) {
            keel_change_add(world, target, command->type);
        } else if (command->verb == VERB_REMOVE) {
            keel_change_remove(world, target, command->type);
        } else {
            keel_change_destroy(world, target);
        }
        finish_command(flush);
    }
}

static void apply_segment(Flush *flush, const Segment *segment) {
    const KeelCommands *buffer = segment->buffer;
    const KeelEntity *targets = buffer->targets.items + segment->first_target;
    for (size_t i = segment->first_command; i < segment->end_command; i++) {
        const Command *command = &buffer->commands.items[i];
        if (command->verb == VERB_ADD || command->verb == VERB_REMOVE ||
            command->verb == VERB_DESTROY) {
            apply_run(flush, command, targets);
        } else {
            apply_with_value(flush, buffer, command, *targets);
        }
        targets += command->count;
    }
}

static void apply(Flush flush) {
    size_t spawn_count = 0;
    for (size_t i = 0; i < flush.segment_count; i++) {
        flush.segments[i].first_spawned = spawn_count;
        spawn_count += flush.segments[i].spawn_count;
    }
    for (size_t i = 0; i < flush.segment_count; i++) {
        apply_segment(&flush, &flush.segments[i]);
    }
    keel_array_free(&flush.spawned);
}

static int compare_segments(const void *left, const void *right) {
    uint64_t a = ((const Segment *)left)->number, b = ((const Segment *)right)->number;
    return (a > b) - (a < b);
}

void keel_flush_workers(World *world, uint32_t salt) {
    Segments *segments = &world->segments;
    for (uint32_t i = 0; i < world->worker_count; i++) {
        const Segments *own = &world->workers[i].segments;
        if (own->count > 0) {
            keel_array_append(segments, own->items, own->count);
        }
    }
    if (segments->count == 0) {
        return;
    }
    keel_array_sort(segments, compare_segments);
    apply((Flush){world, segments->items, segments->count, salt, .is_reaction = false});
    keel_array_clear(segments);
    for (uint32_t i = 0; i < world->worker_count; i++) {
        keel_command_buffer_clear(&world->workers[i]);
    }
}

void keel_flush_reactions(World *world) {
    for (int round = 0; world->reactions->targets.count > 0; round++) {
        KEEL_REQUIRE(round < MAX_ROUNDS,
                     "observer '%s' is still issuing commands after %d rounds; the changes that "
                     "it asks for must stop setting it off",
                     world->last_reactor->function->full_name, MAX_ROUNDS);
        KeelCommands *buffer = world->reactions;
        world->reactions = &world->reaction_buffers[buffer == &world->reaction_buffers[0]];
        keel_command_buffer_end(buffer);
        apply((Flush){world, buffer->segments.items, buffer->segments.count, buffer->salt,
                      .is_reaction = true});
        keel_command_buffer_clear(buffer);
    }
}
