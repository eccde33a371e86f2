// Finds and copies the values that are bound.
#include "run.h"

#include <string.h>

static char *find_holder(const Run *run, const Location *location) {
    switch (location->origin) {
    case ORIGIN_TASK_DATA:
        if (!keel_tree_is_entered(run, location->task)) {
            return (char *)location->task->initial.data;
        }
        break;
    case ORIGIN_COLUMN:
        return keel_tree_cell(&run->context, location->index);
    case ORIGIN_EVENT: {
        size_t index = keel_tree_best_event(run, location->event);
        return index == KEEL_NOT_FOUND ? NULL
                                       : keel_tree_memory(run)->events.items[index].payload.data;
    }
    case ORIGIN_CONSTANT:
        return (char *)location->constant;
    case ORIGIN_DATA:
        break;
    }
    return run->agent->data.items[location->index].data;
}

void *keel_tree_locate(const Run *run, const Location *location) {
    char *holder = find_holder(run, location);
    return holder ? holder + location->offset : NULL;
}

static double read_number(const KeelType *type, const void *value) {
    return type->kind == KEEL_KIND_FLOAT    ? *(const float *)value
           : type->kind == KEEL_KIND_UINT64 ? (double)*(const uint64_t *)value
                                            : (double)keel_value_read_integer(type, value);
}

static KeelName name_of_value(const KeelType *type, const void *value) {
    int64_t number = keel_value_read_integer(type, value);
    for (size_t i = 0; i < type->value_count; i++) {
        if (type->values[i].value == number) {
            return keel_name(type->values[i].name);
        }
    }
    return (KeelName){0};
}

/// With `borrows`, what the source owns is shared and not copied.
static void transfer(const Run *run, const Binding *binding, void *to, bool borrows) {
    const void *from = keel_tree_locate(run, &binding->from);
    const KeelType *type = binding->from.type;
    if (!from) {
        return;
    }
    switch (borrows && binding->conversion == CONVERT_OWNED ? CONVERT_BYTES : binding->conversion) {
    case CONVERT_BYTES:
        memmove(to, from, type->size);
        break;
    case CONVERT_OWNED:
        if (!keel_value_equal(type, to, from)) { // Copying would allocate.
            keel_value_assign(type, to, from);
        }
        break;
    case CONVERT_TO_DOUBLE:
        *(double *)to = read_number(type, from);
        break;
    case CONVERT_TO_NAME:
        *(KeelName *)to = name_of_value(type, from);
        break;
    case CONVERT_TO_POINT:
        *(KeelPoint *)to = keel_position_read(&binding->point, from);
        break;
    }
}

static void transfer_all(const Run *run, const TreeNode *node, char *data, bool borrows) {
    for (size_t i = 0; i < node->bindings.count; i++) {
        const Binding *binding = &node->bindings.items[i];
        transfer(run, binding, data + binding->offset, borrows);
    }
}

void keel_tree_copy_inputs(const Run *run, const TreeNode *node, void *data) {
    transfer_all(run, node, data, false);
}

void keel_tree_feed_and_tick(void *context, void *const *arguments, void *result) {
    const TreeNode *node = context;
    const Run *run = ((const KeelTreeContext *)arguments[1])->run;
    transfer_all(run, node, run->context.data.data, false);
    if (node->tick.thunk) {
        node->tick.thunk(node->tick.context, arguments, result);
    }
}

void keel_tree_ask(Run *run, const TreeNode *node, void *answer) {
    _Alignas(max_align_t) char bytes[KEEL_TREE_MAX_TEST_DATA];
    KeelAny data = {0};
    if (node->initial.type) {
        data = (KeelAny){node->initial.type,
                         memcpy(bytes, node->initial.data, node->initial.type->size)};
        transfer_all(run, node, bytes, true);
    }
    keel_tree_call(run, node, &node->tick, &data, answer);
}

void keel_tree_assign(void *context, void *const *arguments, void *result) {
    const TreeNode *node = context;
    const Run *run = ((const KeelTreeContext *)arguments[1])->run;
    transfer(run, &node->assignment, keel_tree_locate(run, &node->target), false);
    *(KeelTreeStatus *)result = KEEL_TREE_SUCCEEDED;
}
