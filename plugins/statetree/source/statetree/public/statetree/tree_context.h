/// What a node is given while it runs.
///
/// A context is good only during the call that was given it, on that thread.
#pragma once

#include <keel/core/gameplay_tag.h>
#include <keel/core/random.h>
#include <keel/mass/commands.h>
#include <keel/mass/position.h>

KEEL_BEGIN_DECLARATIONS

/// How a task or a tree stands.
KEEL_ENUM(meta.prefix = KEEL_TREE_)
typedef enum KeelTreeStatus {
    KEEL_TREE_RUNNING,
    KEEL_TREE_SUCCEEDED,
    KEEL_TREE_FAILED,
    /// It was stopped, or has not started.
    KEEL_TREE_STOPPED,
} KeelTreeStatus;

/// Something that a tree sees on its next tick. It also wakes an entity:
/// `keel_commands_send(commands, entity, KeelTreeEvent, .tag = alarm)`.
KEEL_STRUCT()
typedef struct KeelTreeEvent {
    KeelGameplayTag tag;
    KeelAny payload;
} KeelTreeEvent;

/// Private: where a node finds one type that it has linked. A null type ends a list.
typedef struct KeelTreeLink {
    const KeelType *type;
    const KeelType *written; ///< The same if the node may write it; otherwise null.
    size_t column;
} KeelTreeLink;

/// Private: one linked type's values. The stride is 0 if all rows have the same one, or none.
typedef struct KeelTreeColumn {
    char *values;
    size_t stride;
} KeelTreeColumn;

/// The agent for which a node runs.
KEEL_STRUCT()
typedef struct KeelTreeContext {
    /// The agent's copy of the node's `data`, borrowed; empty if the node has none.
    KEEL_PROPERTY(readonly, meta.lent = true)
    KeelAny data;
    /// None for a tree on a plain object.
    KEEL_PROPERTY(readonly)
    KeelEntity entity;
    /// The plain object; null for an entity.
    KEEL_PROPERTY(readonly)
    KeelObject *object;
    /// For other entities' fragments, which the node must link `elsewhere`. Null for a plain object
    /// that is in no world.
    KEEL_PROPERTY(readonly)
    const KeelWorld *world;
    /// Seconds: the world's time, or the sum of a plain object's ticks.
    KEEL_PROPERTY(readonly)
    double time;
    /// Seconds since the tree's last tick.
    KEEL_PROPERTY(readonly)
    float delta;
    /// Null where `world` is.
    KEEL_PROPERTY(ignore)
    KeelCommands *commands;

    /// Keel's own.
    KEEL_PROPERTY(ignore)
    const KeelTreeLink *links;
    KEEL_PROPERTY(ignore)
    const KeelTreeColumn *columns;
    KEEL_PROPERTY(ignore)
    size_t row;
    KEEL_PROPERTY(ignore)
    struct KeelTreeRun *run;
} KeelTreeContext;

/// Private: stops the program, because the running node has no such `data`.
KEEL_API KEEL_NO_RETURN void keel_tree_refuse_data(const KeelTreeContext *context,
                                                   const KeelType *type);

/// Private: stops the program, because the running node has not linked that access.
KEEL_API KEEL_NO_RETURN void keel_tree_refuse_access(const KeelTreeContext *context,
                                                     const KeelType *type, bool writes);

/// The agent's copy of the node's `data`. It panics unless that is of this type.
KEEL_ALWAYS_INLINE void *keel_tree_data_type(const KeelTreeContext *context, const KeelType *type) {
    if (KEEL_UNLIKELY(context->data.type != type)) {
        keel_tree_refuse_data(context, type);
    }
    return context->data.data;
}

/// `GatherData *data = keel_tree_data(context, GatherData);`
#define keel_tree_data(context, T) ((T *)keel_tree_data_type(context, KEEL_TYPE(T)))

/// Private: the agent's value in a column.
KEEL_ALWAYS_INLINE void *keel_tree_cell(const KeelTreeContext *context, size_t column) {
    KeelTreeColumn cells = context->columns[column];
    return KEEL_LIKELY(cells.stride) ? cells.values + context->row * cells.stride : cells.values;
}

/// The agent's value of a type that the node has linked; null if it is optional and absent. It
/// panics unless the node has linked that access.
KEEL_ALWAYS_INLINE void *keel_tree_access(const KeelTreeContext *context, const KeelType *type,
                                          bool writes) {
    const KeelTreeLink *link = context->links;
    for (; KEEL_UNLIKELY((writes ? link->written : link->type) != type); link++) {
        if (!link->type) {
            keel_tree_refuse_access(context, type, writes);
        }
    }
    return keel_tree_cell(context, link->column);
}

/// `const Hunger *hunger = keel_tree_read(context, Hunger);`
#define keel_tree_read(context, T) ((const T *)keel_tree_access(context, KEEL_TYPE(T), false))

/// `keel_tree_write(context, Hunger)->value = 0;`
#define keel_tree_write(context, T) ((T *)keel_tree_access(context, KEEL_TYPE(T), true))

/// Where the agent is. It panics unless the node has called `keel_tree_link_position`.
KEEL_FUNCTION(hidden)
KEEL_API KeelPoint keel_tree_position(const KeelTreeContext *context);

/// Moves the agent. It panics unless the node has linked the position for writing.
KEEL_FUNCTION(hidden)
KEEL_API void keel_tree_set_position(KeelTreeContext *context, KeelPoint point);

/// The agent's random stream, which all its nodes draw on in turn. It lasts as the context does.
KEEL_API KeelRandom *keel_tree_random(KeelTreeContext *context);

/// The next number of that stream: at least 0, and below 1.
KEEL_FUNCTION(meta.mods = true)
KEEL_API double keel_tree_roll(KeelTreeContext *context);

/// Asks for a tick in that many seconds at the latest; 0 means in the next frame. Ask again on each
/// tick: the request lasts only until the next one, whatever brings that about.
KEEL_FUNCTION(meta.mods = true)
KEEL_API void keel_tree_wake_in(KeelTreeContext *context, double seconds);

/// The first of this tick's events whose tag is `tag` or lies below it, or null. It lasts until
/// the node returns or raises another.
KEEL_API const KeelTreeEvent *keel_tree_find_event(const KeelTreeContext *context,
                                                   KeelGameplayTag tag);

/// Whether `keel_tree_find_event` finds one.
KEEL_FUNCTION(meta.mods = true)
KEEL_API bool keel_tree_has_event(const KeelTreeContext *context, KeelGameplayTag tag);

/// Queues a copy of an event for this tree's next tick, which is in the next frame.
KEEL_FUNCTION(meta.mods = true)
KEEL_API void keel_tree_raise(KeelTreeContext *context, const KeelTreeEvent *event);

KEEL_END_DECLARATIONS

#include <statetree/tree_context.gen.h>
