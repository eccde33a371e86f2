// Has each asset check itself, and finds the line that each problem's path leads to.
#include "serial/asset_batch.h"

#include "serial/lookup.h"
#include "serial/spelling.h"
#include "serial/value_path.h"

#include <keel/core/memory.h>

// A walk down an asset's values and its nodes together.
typedef struct Walk {
    KeelValueSlot slot;
    const KeelNode *node;
    bool inherits; // What the node leaves out comes from the parent.
} Walk;

static const KeelNode *find_member(const KeelNode *object, const KeelType *type,
                                   const KeelProperty *property) {
    for (uint32_t i = 0; object->kind == KEEL_NODE_OBJECT && i < object->count; i++) {
        if (keel_content_find_field(type, object->items[i].key) == property) {
            return &object->items[i];
        }
    }
    return NULL;
}

static const KeelNode *step_to_field(Walk *walk, const char *name) {
    KeelValueSlot owner =
        keel_slot_is_polymorphic(walk->slot) ? keel_polymorphic_content(walk->slot) : walk->slot;
    const KeelProperty *property = owner.type ? keel_type_find_property(owner.type, name) : NULL;
    const KeelProperty *holder =
        owner.type && !property ? keel_lookup_inline_holder(owner.type, name) : NULL;
    if (holder) {
        owner = keel_slot_of_field(holder, owner.data);
        property = keel_type_find_property(owner.type, name);
    }
    if (!property) {
        walk->inherits = false;
        return NULL;
    }
    walk->slot = keel_slot_of_field(property, owner.data);
    return find_member(walk->node, owner.type, property);
}

static const KeelNode *find_by_type(KeelReader *reader, const KeelNode *list,
                                    KeelValueSlot element) {
    const KeelType *wanted = keel_polymorphic_content(element).type;
    for (uint32_t i = 0; i < list->count; i++) {
        const char *name = keel_node_string(keel_node_member(&list->items[i], KEEL_TYPE_KEY));
        if ((name ? keel_lookup_type_quietly(reader, name) : element.type->element) == wanted) {
            return &list->items[i];
        }
    }
    return NULL;
}

static const KeelNode *step_to_element(KeelReader *reader, Walk *walk, size_t index) {
    KeelValueSlot list = walk->slot;
    if (index >= keel_slot_element_count(list) || walk->node->kind != KEEL_NODE_ARRAY) {
        walk->inherits = false;
        return NULL;
    }
    walk->slot = keel_slot_element_at(list, index);
    if (keel_merges_by_type(list)) {
        return find_by_type(reader, walk->node, walk->slot);
    }
    walk->inherits &= list.type->kind == KEEL_KIND_FIXED_ARRAY;
    return index < walk->node->count ? &walk->node->items[index] : NULL;
}

// Goes as far along the path as the nodes do. True if that is to its end.
static bool follow(KeelReader *reader, Walk *walk, const char *path) {
    KeelPathStep step;
    while (keel_path_take_step(&path, &step)) {
        const KeelNode *next = step.name[0] ? step_to_field(walk, step.name)
                                            : step_to_element(reader, walk, step.index);
        if (!next) {
            return false;
        }
        walk->node = next;
    }
    return true;
}

// Where the value was written, which may be a patch or an ancestor; else the nearest node.
static const KeelNode *locate(KeelReader *reader, const KeelAssetEntry *entry, const char *path) {
    const KeelNode *nearest = NULL;
    for (const KeelAssetEntry *source = entry; source; source = source->parent_entry) {
        for (size_t layer = source->patches.count + 1; layer-- > 0;) {
            const KeelNode *node = layer ? source->patches.items[layer - 1] : source->node;
            Walk walk = {{keel_object_type(entry->asset), entry->asset, NULL}, node, true};
            if (follow(reader, &walk, path) || !walk.inherits) {
                return walk.node;
            }
            nearest = nearest ? nearest : walk.node;
        }
    }
    return nearest;
}

static bool has_problem(const KeelAssetProblems *problems, const KeelAssetProblem *wanted) {
    for (size_t i = 0; i < problems->list.count; i++) {
        const KeelAssetProblem *problem = &problems->list.items[i];
        if (keel_string_equal(&problem->path, &wanted->path) &&
            keel_string_equal(&problem->cause, &wanted->cause)) {
            return true;
        }
    }
    return false;
}

// `problems` has a list for each entry.
static void report_problems(KeelReader *reader, const KeelAssetProblems *problems, size_t index) {
    const KeelAssetEntry *entries = reader->batch->entries.items;
    const KeelAssetEntry *entry = &entries[index];
    for (size_t i = 0; i < problems[index].list.count && !keel_report_is_full(&reader->report);
         i++) {
        const KeelAssetProblem *problem = &problems[index].list.items[i];
        // A fault that is inherited is the parent's, and is reported once.
        if (entry->parent_entry && has_problem(&problems[entry->parent_entry - entries], problem)) {
            continue;
        }
        const KeelNode *node = locate(reader, entry, keel_string_chars(&problem->path));
        keel_batch_set_subject(reader, entry);
        keel_report(&reader->report, KEEL_ERROR_INVALID, keel_node_place(node), "%s",
                    keel_string_chars(&problem->cause));
    }
}

void keel_batch_validate(KeelReader *reader) {
    const KeelAssetEntry *entries = reader->batch->entries.items;
    size_t count = reader->batch->entries.count;
    KeelAssetProblems *problems = KEEL_NEW_ARRAY(KeelAssetProblems, count);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].state == KEEL_ASSET_READ) {
            keel_asset_validate(entries[i].asset, &problems[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        report_problems(reader, problems, i);
    }
    for (size_t i = 0; i < count; i++) {
        keel_asset_problems_free(&problems[i]);
    }
    keel_free(problems);
    keel_batch_set_subject(reader, NULL);
}
