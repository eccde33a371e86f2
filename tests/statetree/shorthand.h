/// Pieces of a tree's JSON, with ' for ". An argument called `fields` is empty or starts with a
/// comma.
#pragma once

/// A `Say` of that name.
#define SAY(name, fields) "{'$type': 'Say', 'name': '" #name "'" fields "}"

/// A state with one `Say`, both of that name.
#define STATE_WITH(name, task_fields, fields)                                                      \
    "{'name': '" #name "', 'tasks': [" SAY(name, task_fields) "]" fields "}"
#define STATE(name, fields) STATE_WITH(name, "", fields)

/// A root with no task of its own.
#define ROOT(children) "'root': {'children': [" children "]}"

#define CHILDREN(states) ", 'children': [" states "]"
#define TRANSITIONS(list) ", 'transitions': [" list "]"
#define CONDITIONS(list) ", 'conditions': [" list "]"
#define ON(trigger, target, fields) "{'on': '" #trigger "', 'to': '" target "'" fields "}"
#define ON_EVENT(tag, target, fields) ON(event, target, ", 'event': '" tag "'" fields)
#define ENDS(tick) ", 'ends': " #tick
#define FAILS(tick) ENDS(tick) ", 'result': 'failed'"
#define SHOWS(path) ", 'bind': {'in': '" path "'}"

/// Holds if that bool of `Stats` does.
#define IS(flag) "{'$type': 'TreeCompareBool', 'bind': {'left': 'Stats." #flag "'}}"
#define COMPARE(path, relation, number)                                                            \
    "{'$type': 'TreeCompare', 'bind': {'left': '" path "'}, 'is': '" #relation                     \
    "', 'right': " #number "}"
#define NEVER "{'$type': 'TreeChance', 'probability': 0}"
#define ALWAYS "{'$type': 'TreeChance', 'probability': 1}"

#define WATCH(name) "'evaluators': [{'$type': 'Watch', 'name': '" #name "'}], "
#define PARAMETER(number) "'parameters': {'$type': 'Amount', 'value': " #number "}"
