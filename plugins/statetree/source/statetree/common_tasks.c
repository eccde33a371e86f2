#include <statetree/common_tasks.h>

#include "run.h"

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus start_waiting(const KeelTreeWait *wait, KeelTreeContext *context) {
    KeelTreeWaitData *data = keel_tree_data(context, KeelTreeWaitData);
    double seconds =
        data->seconds + (wait->spread > 0 ? wait->spread * keel_tree_roll(context) : 0);
    data->until = context->time + seconds;
    keel_tree_wake_in(context, seconds);
    return KEEL_TREE_RUNNING;
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus keep_waiting(const KeelTreeWait *wait, KeelTreeContext *context) {
    (void)wait;
    double left = keel_tree_data(context, KeelTreeWaitData)->until - context->time;
    if (left > TIME_TOLERANCE) {
        keel_tree_wake_in(context, left);
        return KEEL_TREE_RUNNING;
    }
    return KEEL_TREE_SUCCEEDED;
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus keep_polling(const KeelTreePoll *poll, KeelTreeContext *context) {
    keel_tree_wake_in(context, poll->seconds);
    return KEEL_TREE_RUNNING;
}

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus start_polling(const KeelTreePoll *poll, KeelTreeContext *context) {
    return keep_polling(poll, context);
}

KEEL_FUNCTION(override = keel_tree_node_link)
static bool link_move(const KeelTreeMoveTo *move, KeelTreeLinker *linker) {
    keel_tree_link_position(linker, KEEL_ACCESS_WRITE);
    return KEEL_SUPER(link_move)(move, linker);
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus keep_moving(const KeelTreeMoveTo *move, KeelTreeContext *context) {
    (void)move;
    const KeelTreeMoveToData *data = keel_tree_data(context, KeelTreeMoveToData);
    KeelPoint here = keel_tree_position(context), target = data->target;
    target.z = context->run->position.has_z ? target.z : 0;
    float x = target.x - here.x, y = target.y - here.y, z = target.z - here.z;
    float distance = sqrtf(x * x + y * y + z * z);
    if (!isfinite(distance)) {
        return KEEL_TREE_FAILED;
    }
    float left = distance - fmaxf(data->radius, 0), step = fmaxf(data->speed * context->delta, 0);
    if (left > 0) {
        float part = fminf(step, left) / distance;
        KeelPoint next = {here.x + x * part, here.y + y * part, here.z + z * part};
        keel_tree_set_position(context, part == 1 ? target : next);
    }
    return step >= left ? KEEL_TREE_SUCCEEDED : KEEL_TREE_RUNNING;
}

KEEL_FUNCTION(override = keel_tree_node_link)
static bool link_send(const KeelTreeSendEvent *send, KeelTreeLinker *linker) {
    return keel_name_is_none(send->tag.name)
               ? keel_tree_link_refuse(linker, "", "the event has no tag; add \"tag\"")
               : KEEL_SUPER(link_send)(send, linker);
}

KEEL_FUNCTION(override = keel_tree_task_enter)
static KeelTreeStatus send_event(const KeelTreeSendEvent *send, KeelTreeContext *context) {
    KeelEntity target = keel_tree_data(context, KeelTreeSendEventData)->target;
    KeelTreeEvent event = {send->tag, send->payload};
    if (send->base.base.bind.count == 0) {
        keel_tree_raise(context, &event);
    } else if (context->world && keel_entity_alive(context->world, target)) {
        keel_commands_send_type(context->commands, target, KEEL_TYPE(KeelTreeEvent), &event);
    } else {
        return KEEL_TREE_FAILED;
    }
    return KEEL_TREE_SUCCEEDED;
}
