#include <statetree/common_conditions.h>

#include <keel/core/suggest.h>

#include <math.h>

static bool relates(double left, KeelTreeRelation relation, double right) {
    switch (relation) {
    case KEEL_TREE_IS_EQUAL:
        return left == right;
    case KEEL_TREE_IS_UNEQUAL:
        return left != right;
    case KEEL_TREE_IS_BELOW:
        return left < right;
    case KEEL_TREE_IS_AT_MOST:
        return left <= right;
    case KEEL_TREE_IS_ABOVE:
        return left > right;
    case KEEL_TREE_IS_AT_LEAST:
        return left >= right;
    }
    return false;
}

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool compare_numbers(const KeelTreeCompare *compare, KeelTreeContext *context) {
    const KeelTreeCompareData *data = keel_tree_data(context, KeelTreeCompareData);
    return relates(data->left, compare->is, data->right);
}

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool compare_bools(const KeelTreeCompareBool *compare, KeelTreeContext *context) {
    (void)compare;
    const KeelTreeCompareBoolData *data = keel_tree_data(context, KeelTreeCompareBoolData);
    return data->left == data->right;
}

KEEL_FUNCTION(override = keel_tree_node_link)
static bool check_enum_value(const KeelTreeCompareName *compare, KeelTreeLinker *linker) {
    const KeelType *left = keel_tree_link_source(linker, "left");
    const KeelType *right = keel_tree_link_source(linker, "right");
    if (!left || left->kind != KEEL_KIND_ENUM) {
        return true;
    }
    if (right) {
        return right == left || right->kind != KEEL_KIND_ENUM ||
               keel_tree_link_refuse(linker, "bind", "a %s cannot be compared with a %s",
                                     left->name, right->name);
    }
    KeelSuggestion suggestion = {.wanted = keel_name_chars(compare->data.right)};
    for (size_t i = 0; i < left->value_count; i++) {
        if (keel_name_equal(keel_name(left->values[i].name), compare->data.right)) {
            return true;
        }
        keel_suggestion_consider(&suggestion, left->values[i].name);
    }
    return keel_tree_link_refuse(linker, "right", "%s has no value \"%s\"%s", left->name,
                                 suggestion.wanted, keel_suggestion_text(&suggestion));
}

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool compare_names_of_values(const KeelTreeCompareName *compare, KeelTreeContext *context) {
    (void)compare;
    const KeelTreeCompareNameData *data = keel_tree_data(context, KeelTreeCompareNameData);
    return keel_name_equal(data->left, data->right);
}

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool compare_distance(const KeelTreeDistance *compare, KeelTreeContext *context) {
    const KeelTreeDistanceData *data = keel_tree_data(context, KeelTreeDistanceData);
    float x = data->to.x - data->from.x, y = data->to.y - data->from.y;
    float z = data->to.z - data->from.z;
    return relates(sqrtf(x * x + y * y + z * z), compare->is, data->distance);
}

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool match_tags(const KeelTreeHasTags *wanted, KeelTreeContext *context) {
    const KeelGameplayTags *tags = &keel_tree_data(context, KeelTreeHasTagsData)->tags;
    if (wanted->exact) {
        return keel_gameplay_tags_has_all_exact(tags, &wanted->all) &&
               (wanted->any.count == 0 || keel_gameplay_tags_has_any_exact(tags, &wanted->any));
    }
    return keel_gameplay_tags_has_all(tags, &wanted->all) &&
           (wanted->any.count == 0 || keel_gameplay_tags_has_any(tags, &wanted->any));
}

KEEL_FUNCTION(override = keel_tree_condition_test)
static bool take_chance(const KeelTreeChance *chance, KeelTreeContext *context) {
    (void)chance;
    return keel_tree_roll(context) < keel_tree_data(context, KeelTreeChanceData)->probability;
}

KEEL_FUNCTION(override = keel_tree_node_link)
static bool check_range(const KeelTreeScore *score, KeelTreeLinker *linker) {
    return score->from != score->to ||
           keel_tree_link_refuse(linker, "to", "\"from\" and \"to\" must differ");
}

KEEL_FUNCTION(override = keel_tree_consideration_score)
static double score_in_range(const KeelTreeScore *score, KeelTreeContext *context) {
    double value = keel_tree_data(context, KeelTreeScoreData)->value;
    return fmin(fmax((value - score->from) / (score->to - score->from), 0), 1);
}
