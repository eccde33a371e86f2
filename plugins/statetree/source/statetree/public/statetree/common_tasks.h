/// The tasks that come with the plugin.
#pragma once

#include <statetree/tree_node.h>

KEEL_BEGIN_DECLARATIONS

/// The instance data of `KeelTreeWait`.
KEEL_STRUCT()
typedef struct KeelTreeWaitData {
    KEEL_PROPERTY(min = 0)
    double seconds;
    /// The time at which it ends.
    KEEL_PROPERTY(meta.bind = never)
    double until;
} KeelTreeWaitData;

/// Sleeps, and then succeeds. With no time to wait, that is on the next tick.
KEEL_CLASS()
typedef struct KeelTreeWait {
    KeelTreeTask base;
    /// It waits for up to this many seconds more, at random.
    KEEL_PROPERTY(min = 0)
    double spread;
    KeelTreeWaitData data;
} KeelTreeWait;

/// Has the tree ticked at least this often, for its evaluators and transitions. It never finishes.
KEEL_CLASS()
typedef struct KeelTreePoll {
    KeelTreeTask base;
    /// 0 means in every frame.
    KEEL_PROPERTY(min = 0)
    double seconds;
} KeelTreePoll;

/// The instance data of `KeelTreeMoveTo`.
KEEL_STRUCT()
typedef struct KeelTreeMoveToData {
    KeelPoint target;
    /// Units in a second.
    KEEL_PROPERTY(default = 1, min = 0)
    float speed;
    /// It succeeds this near to the target.
    KEEL_PROPERTY(min = 0)
    float radius;
} KeelTreeMoveToData;

/// Moves the world's position fragment in a straight line. It fails if the target is not finite.
KEEL_CLASS(default.every_frame = true)
typedef struct KeelTreeMoveTo {
    KeelTreeTask base;
    KeelTreeMoveToData data;
} KeelTreeMoveTo;

/// Writes a value when it is entered, and succeeds.
KEEL_CLASS(default.background = true)
typedef struct KeelTreeSet {
    KeelTreeTask base;
    /// The path of a field: of a fragment, a subsystem, the parameters or an earlier node's data.
    KeelString target;
    /// The path of the value to copy.
    KeelString from;
    /// In place of `from`: the value in JSON. A string or an enum's name needs no quotes.
    KeelString value;
} KeelTreeSet;

/// The instance data of `KeelTreeSendEvent`.
KEEL_STRUCT()
typedef struct KeelTreeSendEventData {
    /// Unless it is bound, the event goes to the tree itself.
    KeelEntity target;
} KeelTreeSendEventData;

/// Sends an event when it is entered, and succeeds. It fails if a bound target is not alive.
KEEL_CLASS(default.background = true)
typedef struct KeelTreeSendEvent {
    KeelTreeTask base;
    KeelGameplayTag tag;
    KeelAny payload;
    KeelTreeSendEventData data;
} KeelTreeSendEvent;

KEEL_END_DECLARATIONS

#include <statetree/common_tasks.gen.h>
