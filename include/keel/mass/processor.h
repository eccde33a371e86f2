/// What the header tool makes of `KEEL_PROCESSOR` and `KEEL_OBSERVER`.
///
/// A game needs only `KeelCause` from here. To register a processor by hand, give a
/// `KeelProcessorDesc` as the `details` of a `KeelFunctionDesc`; it must outlive the registration.
#pragma once

#include <keel/core/random.h>
#include <keel/mass/commands.h>

KEEL_BEGIN_DECLARATIONS

/// When a processor runs: the values of `phase`. The first six make up a frame, in this order.
typedef enum KeelPhase {
    KEEL_PHASE_PRE_PHYSICS,
    KEEL_PHASE_START_PHYSICS,
    KEEL_PHASE_DURING_PHYSICS,
    KEEL_PHASE_END_PHYSICS,
    KEEL_PHASE_POST_PHYSICS,
    KEEL_PHASE_FRAME_END,
    KEEL_PHASE_INPUT,   ///< Once a tick, before its frames, on the calling thread.
    KEEL_PHASE_PRESENT, ///< Once a tick, after them. It cannot write what is saved.
    KEEL_PHASE_COUNT,
} KeelPhase;

/// Why an observer is called.
typedef enum KeelCause {
    KEEL_CAUSE_GAMEPLAY,
    KEEL_CAUSE_LOAD,
    KEEL_CAUSE_WORLD_END,
} KeelCause;

/// What a parameter asks for, and so what its place in a loop's `arguments` holds.
typedef enum KeelArgumentKind {
    KEEL_ARGUMENT_FRAGMENT,        ///< An array, one for each row; null if optional and absent.
    KEEL_ARGUMENT_CHUNK_FRAGMENT,  ///< One value; null if optional and absent.
    KEEL_ARGUMENT_SHARED_FRAGMENT, ///< One value; null if optional and absent.
    KEEL_ARGUMENT_SUBSYSTEM,       ///< The world subsystem; null if optional and absent.
    KEEL_ARGUMENT_EVENT,           ///< The event, which is constant.
    KEEL_ARGUMENT_ENTITY,          ///< An array of `KeelEntity`.
    KEEL_ARGUMENT_FRAME,           ///< The `KeelFrame`.
    KEEL_ARGUMENT_WORLD,           ///< The `KeelWorld`.
    KEEL_ARGUMENT_RANDOM,          ///< What `keel_loop_random` needs.
    KEEL_ARGUMENT_COMMANDS,        ///< Nothing: see `KeelLoopContext`.
    KEEL_ARGUMENT_CAUSE,           ///< Nothing: see `KeelLoopContext`.
} KeelArgumentKind;

/// Describes one parameter.
typedef struct KeelArgumentDesc {
    const char *name;
    KeelArgumentKind kind;
    const char *type; ///< For fragments of every kind, subsystems and events.
    bool writes;      ///< For those and the world: the pointer is not `const`.
} KeelArgumentDesc;

/// What differs between threads and frames in a call of a loop.
typedef struct KeelLoopContext {
    KeelCommands *commands;
    uint64_t random_key;
    KeelCause cause;
} KeelLoopContext;

/// Runs a function for `count` rows of one chunk, with an argument for each parameter.
typedef void KeelLoop(void *const *arguments, size_t count, const KeelLoopContext *context);

/// The random stream of one row. `streams` is the `KEEL_ARGUMENT_RANDOM` argument. Any thread.
KEEL_ALWAYS_INLINE KeelRandom keel_loop_random(const KeelLoopContext *context, const void *streams,
                                               size_t row) {
    KeelEntity entity = ((const KeelEntity *)streams)[row];
    return keel_random_stream(context->random_key,
                              (uint64_t)entity.generation << 32 | entity.index);
}

/// Describes a processor or an observer. The fields are the marker's options; each list of names
/// is ended by null, or is null.
typedef struct KeelProcessorDesc {
    const KeelArgumentDesc *arguments;
    size_t argument_count;
    KeelLoop *loop;      ///< Compiled for the baseline instruction set.
    KeelLoop *loop_avx2; ///< The same with AVX2, or null.

    KeelPhase phase;
    const char *group;
    const char *const *before, *const *after;
    const char *const *with, *const *without, *const *any, *const *optional, *const *changed;
    const char *const *reads, *const *writes;
    const char *const *add, *const *remove, *const *load, *const *event;
    uint32_t runs_on; ///< `KeelExecutionFlags`; by default all but the editor.
    bool serial;
    bool manual;
} KeelProcessorDesc;

KEEL_END_DECLARATIONS
