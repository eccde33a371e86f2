#include "mass/step.h"

#include <keel/core/log.h>
#include <keel/core/memory.h>

void keel_step_destroy(Step *step) {
    keel_array_free(&step->arguments);
    keel_filter_free(&step->filter);
    keel_array_free(&step->changed);
    keel_array_free(&step->reads);
    keel_array_free(&step->written);
    for (size_t i = 0; i < TRIGGER_COUNT; i++) {
        keel_array_free(&step->triggers[i]);
    }
    keel_free(step);
}

const char *keel_step_noun(const Step *step) {
    return step->phase == OBSERVER_PHASE ? "observer" : "processor";
}

void keel_step_attach(Step *step, KeelWorld *world) {
    for (size_t i = 0; i < step->arguments.count; i++) {
        Argument *argument = &step->arguments.items[i];
        if (argument->kind == KEEL_ARGUMENT_FRAME) {
            argument->constant = (void *)keel_world_frame(world);
        } else if (argument->kind == KEEL_ARGUMENT_WORLD) {
            argument->constant = world;
        } else if (argument->kind == KEEL_ARGUMENT_SUBSYSTEM) {
            argument->constant = keel_world_subsystem_type(world, argument->type);
            step->dormant |= !argument->constant && !argument->optional;
        }
    }
}

static bool is_cell(const Argument *argument) {
    return argument->kind == KEEL_ARGUMENT_FRAGMENT ||
           argument->kind == KEEL_ARGUMENT_CHUNK_FRAGMENT ||
           argument->kind == KEEL_ARGUMENT_SHARED_FRAGMENT;
}

/// The chunk's member that a parameter points to, or `NO_MEMBER`.
static uint32_t member_of(const Argument *argument, const Chunk *chunk) {
    return chunk && is_cell(argument) ? keel_archetype_find(chunk->archetype, argument->type)
                                      : NO_MEMBER;
}

void keel_step_bind(const Step *step, const Chunk *chunk, uint32_t row, void **arguments) {
    static const KeelEntity no_entity;
    for (size_t i = 0; i < step->arguments.count; i++) {
        const Argument *argument = &step->arguments.items[i];
        uint32_t member = member_of(argument, chunk);
        if (member != NO_MEMBER) {
            arguments[i] = keel_cell_at(&chunk->cells[member], row);
        } else if (argument->kind == KEEL_ARGUMENT_ENTITY ||
                   argument->kind == KEEL_ARGUMENT_RANDOM) {
            arguments[i] = (void *)(chunk ? &chunk->entities[row] : &no_entity);
        } else {
            arguments[i] = argument->constant;
        }
    }
}

bool keel_step_may_write(Step *step, const Chunk *chunk) {
    for (size_t i = 0; i < step->arguments.count; i++) {
        const Argument *argument = &step->arguments.items[i];
        bool writes_shared = argument->kind == KEEL_ARGUMENT_SHARED_FRAGMENT && argument->writes;
        uint32_t member = writes_shared ? member_of(argument, chunk) : NO_MEMBER;
        if (member == NO_MEMBER || keel_chunk_shared(chunk, member)->writable) {
            continue;
        }
        if (!step->has_met_constant) {
            KeelPlace place = step->function->notes.place;
            keel_log_at(KEEL_LOG_ERROR, place.file, place.line, place.column,
                        "%s '%s' writes %s, so it skips the entities whose %s is a constant; list "
                        "it under \"writable\" in their config, or make it with keel_world_share",
                        keel_step_noun(step), step->function->name, argument->type->name,
                        argument->type->name);
        }
        step->has_met_constant = true;
        return false;
    }
    return true;
}

bool keel_step_sees_change(const Step *step, const Chunk *chunk) {
    if (chunk->arrived > step->last_run) {
        return true;
    }
    const Archetype *archetype = chunk->archetype;
    for (size_t i = 0; i < step->changed.count; i++) {
        uint32_t member = keel_archetype_find(archetype, step->changed.items[i]);
        if (member < archetype->cell_count &&
            (member < archetype->shared_begin
                 ? chunk->cells[member].changed
                 : keel_chunk_shared(chunk, member)->changed) > step->last_run) {
            return true;
        }
    }
    return false;
}

void keel_step_mark(const Step *step, Chunk *chunk, uint64_t clock) {
    for (size_t i = 0; i < step->arguments.count; i++) {
        const Argument *argument = &step->arguments.items[i];
        uint32_t member = argument->writes ? member_of(argument, chunk) : NO_MEMBER;
        if (member != NO_MEMBER) {
            keel_chunk_mark(chunk, member, clock);
        }
    }
}
