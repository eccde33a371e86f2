// Tells the collector what a world keeps alive, and ends a world that nothing does.
#include "mass/snapshot_state.h"

#include <keel/object/collector.h>

static void report_archetype(const Archetype *archetype, KeelReferences *references) {
    for (uint32_t member = 0; member < archetype->shared_begin; member++) {
        const KeelType *type = archetype->types[member];
        for (size_t i = 0; (type->flags & KEEL_TYPE_HOLDS_OBJECTS) && i < archetype->chunks.count;
             i++) {
            const Chunk *chunk = archetype->chunks.items[i];
            keel_references_add_values(references, type, chunk->cells[member].data,
                                       member < archetype->column_count ? chunk->count : 1);
        }
    }
}

static void report_storage(const Storage *storage, KeelReferences *references) {
    for (size_t i = 0; i < storage->populated.count; i++) {
        report_archetype(storage->populated.items[i], references);
    }
    for (size_t i = 0; i < storage->shared.by_address.count; i++) {
        const SharedValue *value = storage->shared.by_address.values[i];
        keel_references_add_values(references, value->type, value->data, 1);
    }
}

static void report_value(KeelValue value, KeelReferences *references) {
    if (value.type && value.data) {
        keel_references_add_values(references, value.type, (void *)value.data, 1);
    }
}

static void report_commands(const KeelCommands *buffer, KeelReferences *references) {
    for (size_t i = 0; i < buffer->commands.count; i++) {
        const Command *command = &buffer->commands.items[i];
        report_value((KeelValue){command->type, command->value}, references);
        if (command->verb == VERB_SPAWN) {
            SpawnCommand *spawn = command->value;
            keel_references_add_pointers(references, &spawn->config, 1, "a spawn command");
            for (size_t k = 0; k < spawn->value_count; k++) {
                report_value(spawn->values[k], references);
            }
        }
    }
}

KEEL_FUNCTION(override = keel_object_report_references, hidden)
static void keel_world_report_references(KeelWorld *world, KeelReferences *references) {
    KEEL_SUPER(keel_world_report_references)(world, references);
    World *state = world->state;
    if (!state) {
        return;
    }
    keel_subsystems_report(&state->subsystems, references);
    for (size_t i = 0; i < state->schedule->steps.count; i++) {
        keel_references_add_pointers(references, &state->schedule->steps.items[i]->object, 1,
                                     "processors");
    }
    report_storage(&state->storage, references);
    keel_kept_report(&state->kept, references);
    for (size_t i = 0; i < state->snapshots.count; i++) {
        keel_snapshot_objects_report(&state->snapshots.keys[i]->objects, references);
    }
    for (uint32_t i = 0; i < state->worker_count; i++) {
        report_commands(&state->workers[i], references);
    }
    const CommandQueue *queues[] = {&state->deferred, &state->reactions};
    for (size_t i = 0; i < KEEL_COUNT(queues); i++) {
        report_commands(&queues[i]->open, references);
        report_commands(&queues[i]->closed, references);
    }
}

KEEL_FUNCTION(override = keel_object_begin_destroy, hidden)
static void keel_world_begin_destroy(KeelWorld *world) {
    if (world->state) {
        keel_world_destroy(world);
    }
    KEEL_SUPER(keel_world_begin_destroy)(world);
}
