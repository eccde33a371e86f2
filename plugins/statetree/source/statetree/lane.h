/// A lane: the entities of one world that run one tree, and the queries that find them.
#pragma once

#include "program.h"

#include <statetree/tree_trait.h>

typedef struct Lane {
    KeelStateTree *tree;
    Needs needs;       ///< What the queries declare.
    KeelQuery *awake;  ///< Those that tick in every frame.
    KeelQuery *woken;  ///< Sleepers that got a signal.
    KeelQuery *asleep; ///< All sleepers.
    uint64_t shape;    ///< Of the program that ran last.
    bool has_complained;
} Lane;

/// From `keel_processor_configure`, makes the lane's queries for its tree as that is now.
void keel_tree_lane_configure(Lane *lane, KeelTreeProcessor *processor);

/// Ticks the lane's entities. If its queries are out of date it does nothing, and returns false.
bool keel_tree_lane_run(Lane *lane, const KeelExecution *execution);
