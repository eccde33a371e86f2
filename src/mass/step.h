/// A step: one world's instance of a processor or an observer.
#pragma once

#include "mass/order.h"
#include "mass/query.h"

/// What sets an observer off.
typedef enum Trigger {
    TRIGGER_ADD,
    TRIGGER_REMOVE,
    TRIGGER_LOAD,
    TRIGGER_EVENT,
    TRIGGER_COUNT,
} Trigger;

/// False if no observer of the archetype has that trigger.
KEEL_ALWAYS_INLINE bool keel_archetype_may_be_observed(const Archetype *archetype,
                                                       Trigger trigger) {
    return !(archetype->unobserved & (1U << trigger));
}

/// How a processor is run.
typedef enum StepForm {
    FORM_CHUNKS, ///< Its loop is called on each chunk. Only these fuse, or run side by side.
    FORM_ROWS,   ///< Its loop is called on the entities that its query picks.
    FORM_ONCE,   ///< Its loop is called with no entity.
    FORM_CLASS,  ///< Its object is executed.
} StepForm;

typedef struct Argument {
    KeelArgumentKind kind;
    const KeelType *type;
    bool writes;
    void *constant; ///< What is the same for every chunk: the frame, the world, a subsystem.
} Argument;

struct Step {
    Candidate candidate;
    StepForm form;
    Queries queries; ///< A function has exactly one.
    uint64_t name_hash;

    KeelLoop *loop;
    KEEL_ARRAY(Argument) arguments;
    Types triggers[TRIGGER_COUNT];
    bool uses_commands, uses_random, uses_world;

    KeelProcessor *object;

    Types read;           ///< All that it reads and does not write.
    Types written;        ///< All that it writes.
    Types read_elsewhere; ///< What it reads or writes of other entities.
    bool stays_on_engine_thread;
    bool dormant; ///< A subsystem that it needs was not made.

    uint32_t position; ///< In its phase.
    uint32_t pass;     ///< The index of the pass that runs it.
    Precedents after;  ///< In the schedule's `steps`.
};

typedef KEEL_ARRAY(Step *) Steps;

/// Looks up and checks what a candidate asks for. A class is configured: on the object of
/// `previous` or, if that is null, on a new one inside `outer`. Null on failure.
Step *keel_step_create(const Candidate *candidate, void *outer, const Step *previous,
                       const KeelType *position, KeelError *error);

void keel_step_destroy(Step *step);

/// A function's query.
KEEL_INLINE KeelQuery *keel_step_query(const Step *step) {
    return step->queries.items[0];
}

/// Joins the step to a world whose subsystems exist. It is done again when those change.
void keel_step_attach(Step *step, World *world);

/// Writes the loop's arguments for the rows from `row` on. The chunk is null if there is no entity.
void keel_step_bind(const Step *step, const Chunk *chunk, uint32_t row, void **arguments);

/// Marks the cells that the step's parameters write.
void keel_step_mark(const Step *step, Chunk *chunk, uint64_t clock);

/// Says which step this thread is running, if any, and returns the one before.
const Step *keel_step_enter(const Step *step);

/// Says which query this thread is running a share of, if any, and returns the one before.
const KeelQuery *keel_step_enter_spread(const KeelQuery *query);

/// Panics unless the step that this thread is running, if any, declares that access by handle, and
/// no other thread of a spread query could race with it.
void keel_step_check_access(const KeelType *type, bool writes);
