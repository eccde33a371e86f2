#include "lane.h"

#include "compiler.h"
#include "owner.h"
#include "tick.h"

#include <keel/core/log.h>

/// The signal of an agent's own timer. It is ignored if the agent has since asked for another time.
#define ALARM_SIGNAL "KeelTreeAlarm"

/// The bit of `KEEL_TREE_SIGNAL` among the signals that a lane waits for.
#define WAKE_BIT 1

/// How many rows ahead an agent's list of data is fetched; the data follow at half of that.
#define ROWS_AHEAD 8

static bool runs_this_tree(void *context, const KeelView *chunk) {
    return keel_view_read(chunk, KeelTreeSetup)->tree == ((const Lane *)context)->tree;
}

/// Every link is optional here, so that an entity that lacks one is reported and not just left out.
static KeelTerm term_of(Need need, const KeelType *type) {
    return (KeelTerm){type, need.is_elsewhere ? KEEL_PRESENCE_ELSEWHERE : KEEL_PRESENCE_OPTIONAL,
                      need.writes ? KEEL_ACCESS_WRITE : KEEL_ACCESS_READ, false};
}

void keel_tree_lane_configure(Lane *lane, KeelTreeProcessor *processor) {
    static const char *const signals[] = {KEEL_TREE_SIGNAL, ALARM_SIGNAL, NULL};
    const Program *program = keel_tree_program(lane->tree);
    keel_array_clear(&lane->needs);
    if (keel_tree_check_program(program, NULL)) {
        keel_array_append(&lane->needs, program->needs.items, program->needs.count);
    }
    KeelTerm terms[3 + KEEL_TREE_MAX_LINKS] = {KEEL_WITHOUT(KeelTreeAsleep),
                                               KEEL_WRITE(KeelTreeAgent), KEEL_READ(KeelTreeSetup)};
    KeelQueryDesc desc = {{terms, 3}, .chunk_filter = runs_this_tree, .context = lane};
    for (size_t i = 0; i < lane->needs.count; i++) {
        Need need = lane->needs.items[i];
        const KeelType *type = keel_tree_needed_type(need, keel_processor_position_type(processor));
        if (keel_tree_is_mass_type(type)) {
            terms[desc.terms.count++] = term_of(need, type);
        }
    }
    lane->awake = keel_processor_add_query(processor, &desc);
    terms[0] = KEEL_WITH(KeelTreeAsleep);
    lane->asleep = keel_processor_add_query(processor, &desc);
    desc.signals = signals;
    lane->woken = keel_processor_add_query(processor, &desc);
}

/// One run of one of a lane's queries.
typedef struct Pass {
    Lane *lane;
    const Program *program;
    const KeelWorld *world;
    const KeelFrame *frame;
    const KeelType *types[KEEL_TREE_MAX_LINKS]; ///< By need; null if no entity has its own.
    KeelPositionLayout position;
    KeelName alarm;
    bool is_for_sleepers;
} Pass;

static void complain(const Pass *pass, const KeelType *missing) {
    if (__atomic_exchange_n(&pass->lane->has_complained, true, __ATOMIC_RELAXED)) {
        return;
    }
    const char *id = keel_name_chars(pass->lane->tree->base.id);
    if (missing == KEEL_TYPE(KeelPoint)) {
        keel_log(KEEL_LOG_ERROR,
                 "StateTree \"%s\" needs the position, so it does not run for entities without "
                 "one; name the fragment in \"position\" of project.json",
                 id);
    } else {
        keel_log(KEEL_LOG_ERROR, "StateTree \"%s\" needs a %s, so it does not run without one", id,
                 missing->name);
    }
}

static bool fill_columns(const Pass *pass, const KeelView *view, KeelTreeColumn *columns) {
    for (size_t i = 0; i < pass->program->needs.count; i++) {
        Need need = pass->program->needs.items[i];
        const KeelType *type = pass->types[i];
        void *values = !type         ? NULL
                       : need.writes ? keel_view_write_type(view, type)
                                     : (void *)keel_view_read_type(view, type);
        if (!values && need.is_required) {
            complain(pass, need.type);
            return false;
        }
        bool has_rows = values && (type->flags & KEEL_TYPE_FRAGMENT);
        columns[i] = (KeelTreeColumn){values, has_rows ? type->size : 0};
    }
    return true;
}

static void set_alarm(const Pass *pass, Run *run, double wake) {
    KeelTreeMemory *memory = keel_tree_memory(run);
    double due = run->context.time + wake;
    if (isfinite(due) && !(fabs(memory->alarm - due) < TIME_TOLERANCE)) {
        keel_commands_signal(run->context.commands, run->context.entity, pass->alarm, wake);
    }
    memory->alarm = isfinite(due) ? due : 0;
}

static KEEL_NO_INLINE void sleep_or_wake(const Pass *pass, Run *run) {
    double wake = keel_tree_next_wake(run);
    bool sleeps = wake > pass->frame->delta + TIME_TOLERANCE;
    if (sleeps) {
        set_alarm(pass, run, wake);
    } else if (pass->is_for_sleepers) {
        keel_tree_memory(run)->alarm = 0;
    }
    if (sleeps && !pass->is_for_sleepers) {
        keel_commands_add(run->context.commands, run->context.entity, KeelTreeAsleep);
    } else if (!sleeps && pass->is_for_sleepers) {
        keel_commands_remove(run->context.commands, run->context.entity, KeelTreeAsleep);
    }
}

static KEEL_NO_INLINE void start_or_tick(Run *run) {
    if (keel_tree_started_memory(run->agent)) {
        keel_tree_adopt_and_tick(run);
        return;
    }
    const KeelAny *parameters = &keel_view_read(run->view, KeelTreeSetup)->parameters;
    run->context.delta = 0;
    keel_tree_begin(run, (KeelValue){parameters->type, parameters->data});
}

KEEL_ALWAYS_INLINE void prefetch(const KeelTreeAgent *agent, const KeelTreeAgent *end) {
    if (KEEL_LIKELY(end - agent > ROWS_AHEAD)) {
        const KeelTreeAgent *soon = &agent[ROWS_AHEAD / 2];
        __builtin_prefetch(agent[ROWS_AHEAD].data.items);
        if (KEEL_LIKELY(soon->data.count > 0)) {
            __builtin_prefetch(soon->data.items[0].data, 1);
            __builtin_prefetch(soon->data.items[soon->data.count - 1].data, 1);
        }
    }
}

/// Apart from its caller, so that the loop has the registers to itself.
static KEEL_NO_INLINE void tick_rows(const Pass *pass, const KeelView *view, KeelTreeAgent *agents,
                                     Run *run) {
    const uint32_t stamp = pass->program->stamp;
    TreeState *const *states = pass->program->states.items;
    const KeelEntity *entities = view->entities;
    const bool is_for_sleepers = pass->is_for_sleepers;
    const KeelTreeAgent *end = agents + view->count;
    run->context.row = 0;
    for (KeelTreeAgent *agent = agents; agent != end; agent++, run->context.row++) {
        prefetch(agent, end);
        run->agent = agent;
        run->context.entity = entities[run->context.row];
        run->context.delta = (float)(run->context.time - agent->time);
        run->wake = INFINITY;
        run->has_random = false;
        agent->time = run->context.time;
        if (KEEL_UNLIKELY(agent->stamp != stamp || agent->flags)) {
            start_or_tick(run);
        } else {
            const TreeState *leaf = states[agent->leaf];
            if (KEEL_LIKELY(keel_tree_tick_calmly(run, agent, leaf) && leaf->every_frame &&
                            !is_for_sleepers)) {
                continue;
            }
        }
        sleep_or_wake(pass, run);
    }
}

static bool is_false_alarm(const Pass *pass, const KeelView *view, const KeelTreeAgent *agent) {
    if (!view->signals.received || (view->signals.received & WAKE_BIT)) {
        return false;
    }
    const KeelTreeMemory *memory = keel_tree_started_memory(agent);
    return memory && (memory->alarm == 0 || memory->alarm > pass->frame->time + TIME_TOLERANCE);
}

static void tick_view(void *context, const KeelView *view) {
    const Pass *pass = context;
    KeelTreeAgent *agents = keel_view_write(view, KeelTreeAgent);
    if (is_false_alarm(pass, view, agents)) {
        return;
    }
    Run run;
    keel_tree_run_init(&run, pass->program);
    run.view = view;
    run.position = pass->position;
    run.context.world = pass->world;
    run.context.commands = view->commands;
    run.context.time = pass->frame->time;
    if (fill_columns(pass, view, run.columns)) {
        tick_rows(pass, view, agents, &run);
        return;
    }
    // Awake, they go on as soon as they have what they lack.
    for (size_t row = 0; pass->is_for_sleepers && row < view->count; row++) {
        keel_commands_remove(view->commands, view->entities[row], KeelTreeAsleep);
    }
}

static void tick_all(Pass *pass, KeelQuery *query) {
    pass->is_for_sleepers = query != pass->lane->awake;
    if (!pass->program->is_serial) {
        keel_query_each(query, tick_view, pass);
        return;
    }
    for (KeelView view = keel_query_view(query); keel_view_next(&view);) {
        tick_view(pass, &view);
    }
}

static bool declares(const Lane *lane, const Needs *needs) {
    bool same = lane->needs.count == needs->count;
    for (size_t i = 0; same && i < needs->count; i++) {
        Need had = lane->needs.items[i], has = needs->items[i];
        same = had.type == has.type && had.writes == has.writes &&
               had.is_elsewhere == has.is_elsewhere;
    }
    return same;
}

static void find_types(Pass *pass) {
    for (size_t i = 0; i < pass->program->needs.count; i++) {
        Need need = pass->program->needs.items[i];
        const KeelType *type = keel_tree_needed_type(need, keel_world_position_type(pass->world));
        bool exists = !need.is_elsewhere && keel_tree_is_mass_type(type) &&
                      (type == need.type || keel_position_layout(type, &pass->position, NULL));
        pass->types[i] = exists ? type : NULL;
    }
}

bool keel_tree_lane_run(Lane *lane, const KeelExecution *execution) {
    Pass pass = {lane, keel_tree_program(lane->tree), execution->world, execution->frame,
                 .alarm = keel_name(ALARM_SIGNAL)};
    KeelError error;
    if (!keel_tree_check_program(pass.program, &error)) {
        if (!lane->has_complained) {
            keel_error_log(&error);
        }
        lane->has_complained = true;
        return true;
    }
    if (!declares(lane, &pass.program->needs)) {
        return false;
    }
    find_types(&pass);
    tick_all(&pass, lane->awake);
    if (lane->shape == 0 || lane->shape == pass.program->shape) {
        tick_all(&pass, lane->woken);
    } else {
        // The tree was edited, so every sleeper has its tick and the signals are of no more use.
        (void)keel_query_view(lane->woken);
        tick_all(&pass, lane->asleep);
        lane->has_complained = false;
    }
    lane->shape = pass.program->shape;
    return true;
}
