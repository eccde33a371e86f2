#include "mass/phase.h"

#include "mass/flush.h"

#include <keel/core/platform/clock.h>

// A pass is spread over threads if it has this many rows, or took this long last time. Which thread
// runs a chunk never shows in a result, so the clock may decide.
#define PARALLEL_ROWS 16384
#define PARALLEL_NANOSECONDS 40000

/// One run of a phase.
typedef struct Run {
    World *world;
    const Pass *pass;
    size_t chunk_count;
    uint64_t frame_key;
    uint64_t first_tick; ///< Each step marks its changes with this plus its position.
    uint32_t salt;
} Run;

static void call_loop(const Run *run, const Step *step, void *const *arguments, size_t rows,
                      uint32_t ordinal, uint32_t worker) {
    KeelCommands *commands = &run->world->workers[worker];
    KeelLoopContext context = {commands, keel_hash_mix(run->frame_key, step->name_hash),
                               KEEL_CAUSE_GAMEPLAY};
    keel_command_buffer_begin(commands, step->position * (run->chunk_count + 1) + ordinal,
                              run->salt);
    step->loop(arguments, rows, &context);
    keel_command_buffer_end(commands);
}

static KEEL_NO_INLINE void run_with_bookkeeping(const Run *run, const Visit *visit,
                                                const Match *match, uint32_t worker) {
    Step *step = match->step;
    Chunk *chunk = visit->chunk;
    if ((step->changed.count > 0 && !keel_step_sees_change(step, chunk)) ||
        (step->writes_shared && !keel_step_may_write(step, chunk))) {
        return;
    }
    call_loop(run, step, chunk->arguments + match->first_argument, chunk->count, visit->ordinal,
              worker);
    keel_step_mark(step, chunk, run->first_tick + step->position);
}

KEEL_ALWAYS_INLINE void run_visit(const Run *run, const Visit *visit, uint32_t worker) {
    static const KeelLoopContext no_context;
    void *const *arguments = visit->chunk->arguments;
    size_t rows = visit->chunk->count;
    const Match *end = visit->matches + visit->match_count;
    for (const Match *match = visit->matches; match < end; match++) {
        if (KEEL_LIKELY(match->plain_loop)) {
            match->plain_loop(arguments + match->first_argument, rows, &no_context);
        } else {
            run_with_bookkeeping(run, visit, match, worker);
        }
    }
}

static void run_visit_as_task(void *context, size_t index, uint32_t worker) {
    const Run *run = context;
    run_visit(run, &run->pass->visits.items[index], worker);
}

static void run_visits_here(const Run *run) {
    const Pass *pass = run->pass;
    for (size_t i = 0; i < pass->visits.count; i++) {
        run_visit(run, &pass->visits.items[i], 0);
    }
}

static void run_visits_where_fastest(Run *run, Pass *pass) {
    uint64_t start = keel_clock_nanoseconds();
    uint64_t threads = 1;
    if (pass->rows >= PARALLEL_ROWS || pass->nanoseconds >= PARALLEL_NANOSECONDS) {
        // Counting no more than two keeps the cost of waking many from passing for work.
        threads = 2;
        keel_tasks_for(run->world->desc.tasks, pass->visits.count, run_visit_as_task, run);
    } else {
        run_visits_here(run);
    }
    pass->nanoseconds = (keel_clock_nanoseconds() - start) * threads;
}

static void run_once(const Run *run, const Step *step) {
    if (!step->dormant) {
        void *arguments[KEEL_MAX_PARAMETERS];
        keel_step_bind(step, NULL, 0, arguments);
        call_loop(run, step, arguments, 1, 0, 0);
    }
}

static void run_pass(Run *run, Pass *pass, bool may_use_threads) {
    const Step *first = pass->steps[0];
    run->pass = pass;
    run->world->storage.clock = run->first_tick + first->position;
    if (!first->per_entity) {
        run_once(run, first);
    } else if (may_use_threads && !first->serial && pass->visits.count > 1) {
        run_visits_where_fastest(run, pass);
    } else {
        run_visits_here(run);
    }
}

void keel_phase_run(World *world, KeelPhase phase) {
    Phase *plan = &world->schedule->phases[phase];
    if (plan->step_count == 0) {
        return;
    }
    keel_schedule_plan(world->schedule, phase, &world->storage);
    uint64_t frame_key = keel_world_frame_key(world);
    Run run = {.world = world,
               .chunk_count = plan->chunk_count,
               .frame_key = frame_key,
               .first_tick = world->storage.clock + 1,
               .salt = (uint32_t)keel_hash_mix(frame_key, phase)};

    world->activity = ACTIVITY_PROCESSING;
    bool may_use_threads = world->worker_count > 1 && phase <= KEEL_PHASE_FRAME_END;
    for (size_t i = 0; i < plan->passes.count; i++) {
        run_pass(&run, &plan->passes.items[i], may_use_threads);
    }
    world->activity = ACTIVITY_IDLE;

    for (size_t i = 0; world->schedule->watched.count > 0 && i < plan->step_count; i++) {
        plan->steps[i]->last_run = run.first_tick + i;
    }
    world->storage.clock = run.first_tick + plan->step_count;
    keel_flush_workers(world, run.salt);
}
