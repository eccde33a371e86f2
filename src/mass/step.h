/// A step: one world's instance of a processor or an observer.
#pragma once

#include "mass/filter.h"
#include "mass/storage.h"

/// What sets an observer off.
typedef enum Trigger {
    TRIGGER_ADD,
    TRIGGER_REMOVE,
    TRIGGER_LOAD,
    TRIGGER_EVENT,
    TRIGGER_COUNT,
} Trigger;

/// Observers are ordered among themselves, as if they were one more phase.
#define OBSERVER_PHASE KEEL_PHASE_COUNT

typedef struct Argument {
    KeelArgumentKind kind;
    const KeelType *type;
    bool writes, optional;
    void *constant; ///< What is the same for every chunk: the frame, the world, a subsystem.
} Argument;

struct Step {
    const KeelFunction *function;
    const KeelProcessorDesc *desc;
    KeelLoop *loop;
    uint32_t phase;
    KEEL_ARRAY(Argument) arguments;
    Filter filter;
    Types changed;
    Types reads;   ///< Of other entities.
    Types written; ///< All that it writes, of its own entity or elsewhere.
    Types triggers[TRIGGER_COUNT];
    uint64_t name_hash;

    bool per_entity; ///< Otherwise a processor runs once a frame.
    bool serial;     ///< Its chunks are visited by one thread, in storage order.
    bool uses_commands, uses_random, writes_shared;
    bool dormant; ///< A subsystem that it needs was not made.

    uint32_t position; ///< In its phase.
    uint32_t pass;     ///< The index of the pass that runs it.
    uint64_t last_run; ///< The clock then, if it filters by change.
    bool has_met_constant;
};

typedef KEEL_ARRAY(Step *) Steps;

/// Looks up and checks the types that a processor or observer names. Null on failure.
Step *keel_step_create(const KeelFunction *function, KeelError *error);

void keel_step_destroy(Step *step);

/// "processor" or "observer", for messages.
const char *keel_step_noun(const Step *step);

/// Fills in the arguments that belong to the world, once its subsystems exist.
void keel_step_attach(Step *step, KeelWorld *world);

/// Writes the loop's arguments for the rows from `row` on. The chunk is null if there is no entity.
void keel_step_bind(const Step *step, const Chunk *chunk, uint32_t row, void **arguments);

/// Whether the step may run on the chunk as far as writing shared values goes. It logs the first
/// time that one is a constant.
bool keel_step_may_write(Step *step, const Chunk *chunk);

/// Whether a type in `changed` has changed in the chunk since the step last ran.
bool keel_step_sees_change(const Step *step, const Chunk *chunk);

/// Marks the cells that the step's parameters write.
void keel_step_mark(const Step *step, Chunk *chunk, uint64_t clock);
