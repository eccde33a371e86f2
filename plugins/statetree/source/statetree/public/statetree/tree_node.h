/// The classes that tasks, evaluators, conditions and considerations derive from.
///
/// A node's fields are settings that all agents share, and it must not change them. If it has a
/// struct field called `data`, each agent gets its own copy of that: the instance data.
///
/// Nodes run on any thread, unless they are linked as serial.
#pragma once

#include <statetree/tree_context.h>

#include <keel/core/map.h>
#include <keel/mass/query.h>

KEEL_BEGIN_DECLARATIONS

/// The base of all nodes. A class links types in its marker, as in `meta.write = "Stock Hunger"`:
/// the keys are `read`, `write`, `optional` (for some of those) and `elsewhere`, and `serial`.
///
/// A field of its `data` may have `meta.bind = required`, or `meta.bind = never` for an output.
KEEL_CLASS(abstract, meta.inline = data)
typedef struct KeelTreeNode {
    KeelObject base;
    /// Lets later nodes bind to an evaluator's or a task's data, as `name.field`.
    KeelName name;
    /// For fields of `data`, the paths of the values that are copied in before the node runs.
    KEEL_MAP(KeelString, KeelString) bind;
} KeelTreeNode;

/// Collects what one node uses. It is good only during the call that was given it.
typedef struct KeelTreeLinker KeelTreeLinker;

/// Links what the class's marker cannot say, and checks the node's settings. False makes the tree
/// invalid. It is called whenever the tree is compiled, on the engine's thread.
KEEL_FUNCTION(virtual)
KEEL_API bool keel_tree_node_link(const KeelTreeNode *node, KeelTreeLinker *linker);

/// Links a fragment of any kind, a subsystem or a plain object's context data. The term is
/// `KEEL_READ(T)` or `KEEL_WRITE(T)`, which may be `KEEL_OPTIONAL`, or a read `KEEL_ELSEWHERE`.
/// `T` is then the node's handle, for `keel_tree_read` and `keel_tree_write`.
KEEL_API void keel_tree_link(KeelTreeLinker *linker, KeelTerm term);

/// Links the world's position fragment, whatever its type.
KEEL_API void keel_tree_link_position(KeelTreeLinker *linker, KeelAccess access);

/// Keeps the trees that have this node on the engine's thread, as a script needs.
KEEL_API void keel_tree_link_serial(KeelTreeLinker *linker);

/// The type of what is bound to that field of the node's data; null if nothing is.
KEEL_API const KeelType *keel_tree_link_source(const KeelTreeLinker *linker, const char *field);

/// Says why the link fails, and returns false. `path` leads from the node to the setting at fault,
/// and may be empty.
KEEL_API bool keel_tree_link_refuse(KeelTreeLinker *linker, const char *path, const char *format,
                                    ...) KEEL_PRINTF(3, 4);

/// Does a state's work. Its instance data starts afresh each time that it is entered.
KEEL_CLASS(abstract)
typedef struct KeelTreeTask {
    KeelTreeNode base;
    /// While it runs, the agent is ticked in every frame.
    bool every_frame;
    /// While it runs, it is not exited and entered when its state is selected again.
    bool sustained;
    /// Its success does not complete its state, unless that is a leaf with only such tasks.
    bool background;
} KeelTreeTask;

/// Called when the task's state becomes active.
KEEL_FUNCTION(virtual)
KEEL_API KeelTreeStatus keel_tree_task_enter(const KeelTreeTask *task, KeelTreeContext *context);

/// Called on each later tick of the tree, until the task has finished.
KEEL_FUNCTION(virtual)
KEEL_API KeelTreeStatus keel_tree_task_tick(const KeelTreeTask *task, KeelTreeContext *context);

/// Called when an active state has completed, before the next is selected.
KEEL_FUNCTION(virtual)
KEEL_API void keel_tree_task_completed(const KeelTreeTask *task, KeelTreeContext *context,
                                       KeelTreeStatus result);

/// Called once for each entry, when the state is left or the tree stops.
KEEL_FUNCTION(virtual)
KEEL_API void keel_tree_task_exit(const KeelTreeTask *task, KeelTreeContext *context);

/// Works out values, in its instance data, for other nodes to bind to.
KEEL_CLASS(abstract)
typedef struct KeelTreeEvaluator {
    KeelTreeNode base;
} KeelTreeEvaluator;

/// Called when the tree starts. A tick follows at once.
KEEL_FUNCTION(virtual)
KEEL_API void keel_tree_evaluator_start(const KeelTreeEvaluator *evaluator,
                                        KeelTreeContext *context);

/// Called on each tick of the tree, before its tasks and transitions.
KEEL_FUNCTION(virtual)
KEEL_API void keel_tree_evaluator_tick(const KeelTreeEvaluator *evaluator,
                                       KeelTreeContext *context);

/// Called when the tree stops, after its tasks have been exited.
KEEL_FUNCTION(virtual)
KEEL_API void keel_tree_evaluator_stop(const KeelTreeEvaluator *evaluator,
                                       KeelTreeContext *context);

/// Guards a state or a transition. Its instance data lasts for one call, and is only to be read.
KEEL_CLASS(abstract)
typedef struct KeelTreeCondition {
    KeelTreeNode base;
    bool invert;
} KeelTreeCondition;

/// Whether the condition holds, before `invert`.
KEEL_FUNCTION(virtual)
KEEL_API bool keel_tree_condition_test(const KeelTreeCondition *condition,
                                       KeelTreeContext *context);

/// A factor of a state's utility. Its instance data is like a condition's.
KEEL_CLASS(abstract)
typedef struct KeelTreeConsideration {
    KeelTreeNode base;
} KeelTreeConsideration;

/// The factor, usually from 0 to 1. One that is negative or no number counts as 0.
KEEL_FUNCTION(virtual)
KEEL_API double keel_tree_consideration_score(const KeelTreeConsideration *consideration,
                                              KeelTreeContext *context);

KEEL_END_DECLARATIONS

#include <statetree/tree_node.gen.h>
