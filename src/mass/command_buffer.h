/// Where one thread records commands.
///
/// A segment is what one call of a loop recorded. Its number, which comes from the step's position
/// and the chunk's, puts the segments of all threads into the order that one thread would have had.
#pragma once

#include "mass/storage.h"

// A provisional handle packs a step's position, one of its calls and one of that call's spawns.
#define SEGMENT_POSITION_BITS 14
#define SEGMENT_CALL_BITS 24
#define SEGMENT_SPAWN_BITS 25

typedef enum Verb {
    VERB_SPAWN,
    VERB_DESTROY,
    VERB_ADD,
    VERB_SET,
    VERB_REMOVE,
    VERB_SEND,
    VERB_SIGNAL,
    VERB_CALL,
} Verb;

/// One verb for the next `count` of the buffer's `targets`. Only those with no value take several.
typedef struct Command {
    Verb verb;
    uint32_t count;
    const KeelType *type;
    void *value; ///< The buffer's copy or a shared value; or one of the structs below.
} Command;

typedef struct SpawnCommand {
    const KeelEntityConfig *config;
    size_t value_count;
    KeelValue values[];
} SpawnCommand;

typedef struct SignalCommand {
    KeelName signal;
    double delay;
} SignalCommand;

typedef struct CallCommand {
    KeelCommandFunction *function;
    void *context;
} CallCommand;

typedef struct Segment {
    uint64_t number;
    const KeelCommands *buffer;
    size_t first_command, end_command, first_target;
    uint32_t spawn_count;
    size_t first_spawned; ///< Where the flush keeps the real handles of its spawns.
} Segment;

typedef KEEL_ARRAY(Segment) Segments;

struct KeelCommands {
    /// The segment's last command, if more targets can join it; else one that matches nothing.
    _Alignas(128) Command *last;
    KEEL_ARRAY(KeelEntity) targets;
    KEEL_ARRAY(Command) commands;
    Segments segments;
    Segment current;
    /// Mixed into provisional handles, so that one from another flush matches nothing.
    uint64_t salt;
    const SharedValues *shared;

    // Copies of values lie in blocks that never move.
    KEEL_ARRAY(void *) blocks;
    uintptr_t free_begin, free_end;
    KEEL_ARRAY(KeelValue) owners; ///< The copies that own memory.
    Command nothing;
};

/// The segment's number and the spawn's, as `keel_commands_spawn` packed them.
KEEL_INLINE uint64_t keel_provisional_unpack(KeelEntity handle, uint64_t salt) {
    return (((uint64_t)handle.index << 32 | handle.generation) ^ salt) & (UINT64_MAX >> 1);
}

void keel_command_buffer_init(KeelCommands *buffer, const SharedValues *shared);

KEEL_ALWAYS_INLINE void keel_command_buffer_begin(KeelCommands *buffer, uint64_t number,
                                                  uint64_t salt) {
    buffer->current = (Segment){.number = number,
                                .buffer = buffer,
                                .first_command = buffer->commands.count,
                                .first_target = buffer->targets.count};
    buffer->last = &buffer->nothing;
    buffer->salt = salt;
}

KEEL_ALWAYS_INLINE void keel_command_buffer_end(KeelCommands *buffer) {
    buffer->current.end_command = buffer->commands.count;
    if (buffer->current.end_command > buffer->current.first_command) {
        keel_array_add(&buffer->segments, buffer->current);
    }
}

/// Whether `value` is one of the world's shared values, which commands refer to and do not copy.
KEEL_INLINE bool keel_command_buffer_borrows(const KeelCommands *buffer, const KeelType *type,
                                             const void *value) {
    return (type->flags & KEEL_TYPE_SHARED_FRAGMENT) &&
           keel_shared_values_find(buffer->shared, type, value);
}

/// Drops the commands and frees their values.
void keel_command_buffer_clear(KeelCommands *buffer);

void keel_command_buffer_free(KeelCommands *buffer);
