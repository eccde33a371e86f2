#include "mass/visit.h"
#include "mass/world_state.h"

#include <keel/core/memory.h>

static bool needs_bookkeeping(const World *world, const Step *step) {
    for (size_t i = 0; i < step->written.count; i++) {
        if (keel_set_contains(&world->watched, step->written.items[i])) {
            return true;
        }
    }
    const KeelQuery *query = keel_step_query(step);
    return step->uses_commands || step->uses_random || step->uses_world || query->writes_shared ||
           query->changed.count > 0;
}

static bool takes(const Step *step, const Archetype *archetype) {
    return !step->dormant && keel_filter_accepts(&keel_step_query(step)->filter, archetype);
}

static void add_strides(const Step *step, Archetype *archetype) {
    for (size_t i = 0; i < step->arguments.count; i++) {
        const Argument *argument = &step->arguments.items[i];
        size_t stride = argument->kind == KEEL_ARGUMENT_ENTITY ? sizeof(KeelEntity) : 0;
        if (argument->kind == KEEL_ARGUMENT_FRAGMENT &&
            keel_archetype_has(archetype, argument->type)) {
            stride = argument->type->size;
        }
        keel_array_add(&archetype->matches.strides, stride);
    }
}

static Match make_match(const World *world, Step *step, const Archetype *archetype) {
    // One that runs alone may be asked for `keel_world_turn_commands`.
    bool is_plain = !needs_bookkeeping(world, step) && !step->stays_on_engine_thread;
    Match match = {.plain_loop = is_plain ? step->loop : NULL,
                   .step = step,
                   .first_argument = (uint32_t)archetype->matches.strides.count,
                   .may_tile = is_plain};
    for (size_t i = 0; i < step->arguments.count; i++) {
        const Argument *argument = &step->arguments.items[i];
        uint32_t column = argument->kind == KEEL_ARGUMENT_FRAGMENT
                              ? keel_archetype_find(archetype, argument->type)
                              : NO_MEMBER;
        match.columns |= column < 64 ? UINT64_C(1) << column : 0;
        match.may_tile &= !(argument->kind == KEEL_ARGUMENT_CHUNK_FRAGMENT && argument->writes);
    }
    return match;
}

static void match_processors(const World *world, Archetype *archetype) {
    Matches *matches = &archetype->matches;
    for (size_t phase = 0; phase < KEEL_PHASE_COUNT; phase++) {
        const Phase *plan = &world->schedule->phases[phase];
        for (size_t i = 0; i < plan->step_count; i++) {
            Step *step = plan->steps[i];
            if (step->form == FORM_CHUNKS && takes(step, archetype)) {
                keel_array_add(&matches->processors, make_match(world, step, archetype));
                add_strides(step, archetype);
            }
        }
        matches->phase_begin[phase + 1] = (uint32_t)matches->processors.count;
    }
}

static void match_observers(const World *world, Archetype *archetype) {
    const Phase *observers = &world->schedule->phases[OBSERVER_PHASE];
    archetype->matches.has_parent = keel_archetype_has(archetype, KEEL_TYPE(KeelParent));
    unsigned observed =
        archetype->matches.has_parent ? 1U << TRIGGER_ADD | 1U << TRIGGER_REMOVE : 0;
    archetype->matches.has_identity = keel_archetype_has(archetype, KEEL_TYPE(KeelIdentity));
    observed |= (unsigned)archetype->matches.has_identity << TRIGGER_ADD;
    for (size_t i = 0; i < observers->step_count; i++) {
        Step *step = observers->steps[i];
        unsigned triggers = step->triggers[TRIGGER_EVENT].count > 0 ? 1U << TRIGGER_EVENT : 0;
        for (unsigned trigger = 0; trigger < TRIGGER_EVENT; trigger++) {
            triggers |= (unsigned)keel_archetype_has_any(archetype, &step->triggers[trigger])
                        << trigger;
        }
        if (triggers && takes(step, archetype)) {
            keel_array_add(&archetype->matches.observers, step);
            observed |= triggers;
        }
    }
    archetype->unobserved = (uint8_t)~observed;
}

void keel_plan_match(const World *world, Archetype *archetype) {
    if (!archetype->matches.known) {
        archetype->matches.known = true;
        match_processors(world, archetype);
        match_observers(world, archetype);
    }
}

static void bind(Chunk *chunk) {
    const Matches *matches = &chunk->archetype->matches;
    chunk->arguments = KEEL_NEW_ARRAY(void *, matches->strides.count);
    for (size_t i = 0; i < matches->processors.count; i++) {
        const Match *match = &matches->processors.items[i];
        keel_step_bind(match->step, chunk, 0, chunk->arguments + match->first_argument);
    }
}

/// A visit for those of the matches that are in the pass of the first.
static Visit first_visit(const Match *matches, uint32_t count, uint32_t ordinal) {
    Visit visit = {.matches = matches, .may_tile = true, .ordinal = ordinal};
    size_t argument_count = 0;
    for (uint32_t i = 0; i < count && matches[i].step->pass == matches->step->pass; i++) {
        visit.match_count++;
        visit.columns |= matches[i].columns;
        visit.may_tile &= matches[i].may_tile;
        argument_count += matches[i].step->arguments.count;
    }
    visit.only_loop = visit.match_count == 1 ? matches->plain_loop : NULL;
    visit.may_tile &= visit.match_count > 1 && argument_count <= MAX_TILED_ARGUMENTS;
    return visit;
}

static void add_visits(Pass *pass, const Archetype *archetype, Visit visit) {
    for (size_t i = 0; i < archetype->chunks.count; i++, visit.ordinal++) {
        visit.chunk = archetype->chunks.items[i];
        if (!visit.chunk->arguments) {
            bind(visit.chunk);
        }
        visit.arguments = visit.chunk->arguments + visit.matches->first_argument;
        pass->rows += visit.chunk->count;
        keel_array_add(&pass->visits, visit);
    }
}

void keel_plan_visits(World *world, KeelPhase phase) {
    const Storage *storage = &world->storage;
    Phase *plan = &world->schedule->phases[phase];
    plan->layout_version = storage->layout_version;
    for (size_t i = 0; i < plan->passes.count; i++) {
        keel_array_clear(&plan->passes.items[i].visits);
        plan->passes.items[i].rows = 0;
    }
    uint32_t ordinal = 0;
    for (size_t i = 0; i < storage->populated.count; i++) {
        Archetype *archetype = storage->populated.items[i];
        keel_plan_match(world, archetype);
        const Match *matches = archetype->matches.processors.items;
        uint32_t end = archetype->matches.phase_begin[phase + 1];
        for (uint32_t next = archetype->matches.phase_begin[phase]; next < end;) {
            Visit visit = first_visit(&matches[next], end - next, ordinal);
            add_visits(&plan->passes.items[matches[next].step->pass], archetype, visit);
            next += visit.match_count;
        }
        ordinal += (uint32_t)archetype->chunks.count;
    }
}

void keel_plan_discard(World *world) {
    world->schedule_version++;
    for (size_t i = 0; i < world->storage.archetypes.count; i++) {
        keel_archetype_forget_matches(world->storage.archetypes.values[i]);
    }
    world->storage.layout_version++;
}
