/// The conditions and the consideration that come with the plugin.
#pragma once

#include <statetree/tree_node.h>

KEEL_BEGIN_DECLARATIONS

/// Holds if all its conditions do, or it has none.
KEEL_CLASS()
typedef struct KeelTreeAll {
    KeelTreeCondition base;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(KeelTreeCondition *) conditions;
} KeelTreeAll;

/// Holds if one of its conditions does, or it has none.
KEEL_CLASS()
typedef struct KeelTreeAny {
    KeelTreeCondition base;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(KeelTreeCondition *) conditions;
} KeelTreeAny;

/// How one number stands to another.
KEEL_ENUM(meta.prefix = KEEL_TREE_IS_)
typedef enum KeelTreeRelation {
    KEEL_TREE_IS_EQUAL,
    KEEL_TREE_IS_UNEQUAL,
    KEEL_TREE_IS_BELOW,
    KEEL_TREE_IS_AT_MOST,
    KEEL_TREE_IS_ABOVE,
    KEEL_TREE_IS_AT_LEAST,
} KeelTreeRelation;

/// The instance data of `KeelTreeCompare`.
KEEL_STRUCT()
typedef struct KeelTreeCompareData {
    KEEL_PROPERTY(meta.bind = required)
    double left;
    double right;
} KeelTreeCompareData;

/// Compares numbers. If `left` is bound to a `float`, a constant `right` is rounded to one.
KEEL_CLASS()
typedef struct KeelTreeCompare {
    KeelTreeCondition base;
    KeelTreeRelation is;
    KeelTreeCompareData data;
} KeelTreeCompare;

/// The instance data of `KeelTreeCompareBool`.
KEEL_STRUCT()
typedef struct KeelTreeCompareBoolData {
    KEEL_PROPERTY(meta.bind = required)
    bool left;
    KEEL_PROPERTY(default = true)
    bool right;
} KeelTreeCompareBoolData;

/// Holds if two bools are equal.
KEEL_CLASS()
typedef struct KeelTreeCompareBool {
    KeelTreeCondition base;
    KeelTreeCompareBoolData data;
} KeelTreeCompareBool;

/// The instance data of `KeelTreeCompareName`.
KEEL_STRUCT()
typedef struct KeelTreeCompareNameData {
    KEEL_PROPERTY(meta.bind = required)
    KeelName left;
    KeelName right;
} KeelTreeCompareNameData;

/// Holds if two names, or two values of an enum, are equal.
KEEL_CLASS()
typedef struct KeelTreeCompareName {
    KeelTreeCondition base;
    KeelTreeCompareNameData data;
} KeelTreeCompareName;

/// The instance data of `KeelTreeDistance`.
KEEL_STRUCT()
typedef struct KeelTreeDistanceData {
    KEEL_PROPERTY(meta.bind = required)
    KeelPoint from;
    KeelPoint to;
    KEEL_PROPERTY(min = 0)
    float distance;
} KeelTreeDistanceData;

/// Compares how far apart two points are with `distance`.
KEEL_CLASS()
typedef struct KeelTreeDistance {
    KeelTreeCondition base;
    KEEL_PROPERTY(default = KEEL_TREE_IS_AT_MOST)
    KeelTreeRelation is;
    KeelTreeDistanceData data;
} KeelTreeDistance;

/// The instance data of `KeelTreeHasTags`.
KEEL_STRUCT()
typedef struct KeelTreeHasTagsData {
    KEEL_PROPERTY(meta.bind = required)
    KeelGameplayTags tags;
} KeelTreeHasTagsData;

/// Holds if the tags match all of `all` and, unless that is empty, one of `any`.
KEEL_CLASS()
typedef struct KeelTreeHasTags {
    KeelTreeCondition base;
    KeelGameplayTags all, any;
    /// A tag does not match those above it.
    bool exact;
    KeelTreeHasTagsData data;
} KeelTreeHasTags;

/// The instance data of `KeelTreeChance`.
KEEL_STRUCT()
typedef struct KeelTreeChanceData {
    KEEL_PROPERTY(default = 0.5, min = 0, max = 1)
    double probability;
} KeelTreeChanceData;

/// Holds at random.
KEEL_CLASS()
typedef struct KeelTreeChance {
    KeelTreeCondition base;
    KeelTreeChanceData data;
} KeelTreeChance;

/// The instance data of `KeelTreeScore`.
KEEL_STRUCT()
typedef struct KeelTreeScoreData {
    KEEL_PROPERTY(meta.bind = required)
    double value;
} KeelTreeScoreData;

/// Scores 0 where the value is `from` and 1 where it is `to`, in a line between and level outside.
KEEL_CLASS()
typedef struct KeelTreeScore {
    KeelTreeConsideration base;
    double from;
    KEEL_PROPERTY(default = 1)
    double to;
    KeelTreeScoreData data;
} KeelTreeScore;

KEEL_END_DECLARATIONS

#include <statetree/common_conditions.gen.h>
