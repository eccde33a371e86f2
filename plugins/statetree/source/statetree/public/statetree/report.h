/// Tells people what an agent is doing, and why. Tools call these by name, through reflection.
///
/// They are for the engine's thread, outside processors. The caller frees a report with
/// `keel_value_destroy`.
#pragma once

#include <statetree/agent.h>

KEEL_BEGIN_DECLARATIONS

/// One change of the active states.
KEEL_STRUCT()
typedef struct KeelTreeReportedTransition {
    double time;
    /// The leaves. `to` is none if the tree ended.
    KeelName from, to;
    /// Such as `Gather/chop succeeded; transitions[0] of Gather`.
    KeelString why;
} KeelTreeReportedTransition;

/// A task or an evaluator that is active, or a tree's parameters.
KEEL_STRUCT()
typedef struct KeelTreeReportedNode {
    KeelName name;
    KeelTreeStatus status;
    KeelAny data;
} KeelTreeReportedNode;

/// An agent at one moment.
KEEL_STRUCT()
typedef struct KeelTreeReport {
    /// The asset's id; none if no tree has started.
    KeelName tree;
    KeelTreeStatus status;
    bool asleep;
    /// From the root down.
    KEEL_ARRAY(KeelName) states;
    KEEL_ARRAY(KeelTreeReportedNode) nodes;
    /// The newest first.
    KEEL_ARRAY(KeelTreeReportedTransition) transitions;
} KeelTreeReport;

/// Reports on an entity's tree.
KEEL_FUNCTION()
KEEL_API KeelTreeReport keel_tree_report(const KeelWorld *world, KeelEntity entity);

/// Reports on any agent, which may be null.
KEEL_FUNCTION()
KEEL_API KeelTreeReport keel_tree_report_agent(const KeelTreeAgent *agent);

KEEL_END_DECLARATIONS

#include <statetree/report.gen.h>
