// Works out ahead of time which loop runs on which chunk, so that a frame only calls them.
#include "mass/schedule.h"

#include <keel/core/memory.h>

static bool needs_bookkeeping(const Schedule *schedule, const Step *step) {
    for (size_t i = 0; i < step->written.count; i++) {
        if (keel_set_contains(&schedule->watched, step->written.items[i])) {
            return true;
        }
    }
    return step->uses_commands || step->uses_random || step->writes_shared ||
           step->changed.count > 0;
}

static void match_processors(const Schedule *schedule, Archetype *archetype) {
    Matches *matches = &archetype->matches;
    for (size_t phase = 0; phase < KEEL_PHASE_COUNT; phase++) {
        for (size_t i = 0; i < schedule->phases[phase].step_count; i++) {
            Step *step = schedule->phases[phase].steps[i];
            if (step->per_entity && !step->dormant &&
                keel_filter_accepts(&step->filter, archetype)) {
                KeelLoop *plain_loop = needs_bookkeeping(schedule, step) ? NULL : step->loop;
                keel_array_add(&matches->processors,
                               (Match){plain_loop, step, matches->argument_count});
                matches->argument_count += (uint32_t)step->arguments.count;
            }
        }
        matches->phase_begin[phase + 1] = (uint32_t)matches->processors.count;
    }
}

static void match_observers(const Schedule *schedule, Archetype *archetype) {
    const Phase *observers = &schedule->phases[OBSERVER_PHASE];
    unsigned observed = 0;
    for (size_t i = 0; i < observers->step_count; i++) {
        Step *step = observers->steps[i];
        if (step->dormant || !keel_filter_accepts(&step->filter, archetype)) {
            continue;
        }
        unsigned triggers = step->triggers[TRIGGER_EVENT].count > 0 ? 1U << TRIGGER_EVENT : 0;
        for (unsigned trigger = 0; trigger < TRIGGER_EVENT; trigger++) {
            triggers |= (unsigned)keel_archetype_has_any(archetype, &step->triggers[trigger])
                        << trigger;
        }
        if (triggers) {
            keel_array_add(&archetype->matches.observers, step);
            observed |= triggers;
        }
    }
    archetype->unobserved = (uint8_t)~observed;
}

void keel_schedule_match(const Schedule *schedule, Archetype *archetype) {
    if (!archetype->matches.known) {
        archetype->matches.known = true;
        match_processors(schedule, archetype);
        match_observers(schedule, archetype);
    }
}

static void bind(Chunk *chunk) {
    const Matches *matches = &chunk->archetype->matches;
    chunk->arguments = KEEL_NEW_ARRAY(void *, matches->argument_count);
    for (size_t i = 0; i < matches->processors.count; i++) {
        const Match *match = &matches->processors.items[i];
        keel_step_bind(match->step, chunk, 0, chunk->arguments + match->first_argument);
    }
}

static void add_visits(Pass *pass, const Archetype *archetype, Visit visit) {
    for (size_t i = 0; i < archetype->chunks.count; i++, visit.ordinal++) {
        visit.chunk = archetype->chunks.items[i];
        if (!visit.chunk->arguments) {
            bind(visit.chunk);
        }
        pass->rows += visit.chunk->count;
        keel_array_add(&pass->visits, visit);
    }
}

void keel_schedule_plan(Schedule *schedule, KeelPhase phase, const Storage *storage) {
    Phase *plan = &schedule->phases[phase];
    if (plan->layout_version == storage->layout_version) {
        return;
    }
    plan->layout_version = storage->layout_version;
    plan->chunk_count = 0;
    for (size_t i = 0; i < plan->passes.count; i++) {
        keel_array_clear(&plan->passes.items[i].visits);
        plan->passes.items[i].rows = 0;
    }
    for (size_t i = 0; i < storage->populated.count; i++) {
        Archetype *archetype = storage->populated.items[i];
        keel_schedule_match(schedule, archetype);
        const Match *matches = archetype->matches.processors.items;
        uint32_t end = archetype->matches.phase_begin[phase + 1];
        for (uint32_t next = archetype->matches.phase_begin[phase]; next < end;) {
            uint32_t first = next, pass = matches[first].step->pass;
            while (next < end && matches[next].step->pass == pass) {
                next++;
            }
            add_visits(&plan->passes.items[pass], archetype,
                       (Visit){NULL, &matches[first], next - first, (uint32_t)plan->chunk_count});
        }
        plan->chunk_count += archetype->chunks.count;
    }
}
