/// Gives entities a tree.
#pragma once

#include <statetree/agent.h>

#include <keel/mass/processor_class.h>

KEEL_BEGIN_DECLARATIONS

/// The signal that has a sleeping entity's tree ticked.
#define KEEL_TREE_SIGNAL "KeelTreeWake"

/// The tree starts in the entity's first frame, and stops when the entity is destroyed. The config
/// must have every fragment that the tree needs.
KEEL_CLASS()
typedef struct KeelStateTreeTrait {
    KeelTrait base;
    KeelStateTree *tree;
    /// A value in place of the tree's `parameters`, of the same type.
    KeelAny parameters;
} KeelStateTreeTrait;

/// The tree that a group of entities runs.
KEEL_STRUCT(shared_fragment)
typedef struct KeelTreeSetup {
    KeelStateTree *tree;
    KeelAny parameters;
} KeelTreeSetup;

/// The entity's tree is ticked only on `KEEL_TREE_SIGNAL`. The processor adds and removes it.
KEEL_STRUCT(tag)
typedef struct KeelTreeAsleep KeelTreeAsleep;

/// Ticks the entities' trees, each with the access that its nodes link.
KEEL_CLASS(default.manual = true)
typedef struct KeelTreeProcessor {
    KeelProcessor base;
    /// Keel's own: what it knows of each tree.
    KEEL_PROPERTY(ignore)
    struct KeelTreeLanes *lanes;
} KeelTreeProcessor;

/// Queues a copy of an event for an entity's tree, and wakes it. It is for the engine's thread,
/// outside processors; those send a `KeelTreeEvent` through their commands.
KEEL_FUNCTION()
KEEL_API void keel_tree_send(KeelWorld *world, KeelEntity entity, const KeelTreeEvent *event);

KEEL_END_DECLARATIONS

#include <statetree/tree_trait.gen.h>
