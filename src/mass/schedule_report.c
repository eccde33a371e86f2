#include <keel/mass/schedule.h>

#include "mass/world_state.h"

#include <string.h>

const char *keel_phase_name(KeelPhase phase) {
    static const char *const names[KEEL_PHASE_COUNT] = {
        "pre_physics",  "start_physics", "during_physics", "end_physics",
        "post_physics", "frame_end",     "input",          "present"};
    return names[keel_array_checked(phase, KEEL_PHASE_COUNT, "keel_phase_name")];
}

static KeelStrings names_of(const Types *types) {
    KeelStrings names = {0};
    for (size_t i = 0; i < types->count; i++) {
        keel_array_add(&names, keel_string(types->items[i]->name));
    }
    return names;
}

/// Takes over `name`.
static void add_once(KeelStrings *names, KeelString name) {
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i].chars, name.chars) == 0) {
            keel_string_free(&name);
            return;
        }
    }
    keel_array_add(names, name);
}

static KeelStrings names_ahead_of(const Step *step) {
    KeelStrings names = {0};
    for (size_t i = 0; i < step->after.count; i++) {
        add_once(&names, keel_string_copy(&step->after.items[i].name));
    }
    return names;
}

static KeelStrings triggers_of(const Step *step) {
    static const char *const options[TRIGGER_COUNT] = {[TRIGGER_ADD] = "add",
                                                       [TRIGGER_REMOVE] = "remove",
                                                       [TRIGGER_LOAD] = "load",
                                                       [TRIGGER_EVENT] = "event"};
    KeelStrings names = {0};
    for (size_t trigger = 0; trigger < TRIGGER_COUNT; trigger++) {
        const Types *types = &step->triggers[trigger];
        for (size_t i = 0; i < types->count; i++) {
            add_once(&names, keel_string_format("%s %s", options[trigger], types->items[i]->name));
        }
    }
    for (size_t i = 0; i < step->queries.count; i++) {
        const KeelQuery *query = step->queries.items[i];
        for (size_t k = 0; k < query->signals.count; k++) {
            add_once(&names,
                     keel_string_format("signal %s", keel_name_chars(query->signals.items[k])));
        }
    }
    return names;
}

static KeelThreading threading_of(const Step *step) {
    if (step->stays_on_engine_thread || step->form == FORM_ONCE || step->form == FORM_CLASS) {
        return KEEL_THREADING_ENGINE;
    }
    return keel_query_serial_cause(keel_step_query(step)) ? KEEL_THREADING_ONE_THREAD
                                                          : KEEL_THREADING_SPREAD;
}

static KeelString why_term_is_ordered(KeelTerm term) {
    const char *name = term.type->name;
    bool writes = term.access == KEEL_ACCESS_WRITE;
    if (term.changed) {
        return keel_string_format("it goes by the chunks in which %s has changed", name);
    }
    if (term.type->flags & KEEL_TYPE_CHUNK_FRAGMENT) {
        return keel_string_format("it uses the chunk fragment %s", name);
    }
    if (writes && (term.type->flags & KEEL_TYPE_SHARED_FRAGMENT)) {
        return keel_string_format("it writes the shared fragment %s", name);
    }
    return writes && term.presence == KEEL_PRESENCE_ELSEWHERE
               ? keel_string_format("it writes other entities' %s", name)
               : (KeelString){0};
}

static KeelString why_ordered(const Step *step) {
    KeelString why = {0};
    for (size_t i = 0; why.length == 0 && i < step->queries.count; i++) {
        const KeelQuery *query = step->queries.items[i];
        for (size_t k = 0; why.length == 0 && k < query->terms.count; k++) {
            why = why_term_is_ordered(query->terms.items[k]);
        }
        if (why.length == 0 && (query->chunk_filter || keel_query_picks_rows(query))) {
            why = keel_string(query->chunk_filter    ? "it filters chunks"
                              : query->parents_first ? "it goes parents first"
                                                     : "it takes signals by slot");
        }
    }
    bool is_serial = step->form != FORM_CLASS && step->form != FORM_ONCE &&
                     ((const KeelProcessorDesc *)step->candidate.function->details)->serial;
    return why.length == 0 && is_serial ? keel_string("it is serial") : why;
}

static void describe_pass(const Phase *phase, const Step *step, KeelScheduled *entry) {
    const Pass *pass = &phase->passes.items[step->pass];
    entry->phase = (KeelPhase)step->candidate.phase;
    entry->pass = step->pass;
    for (size_t i = 1; i < phase->stages.count; i++) {
        entry->stage += phase->stages.items[i].first_pass <= step->pass;
    }
    if (pass->steps[0] == step) {
        entry->why_new_pass = keel_string_copy(&pass->why_new_pass);
        entry->why_new_stage = keel_string_copy(&pass->why_new_stage);
    }
}

static KeelScheduled describe_step(const Schedule *schedule, const Step *step) {
    KeelScheduled entry = {.name = keel_string(step->candidate.full_name),
                           .group = keel_string_copy(&step->candidate.group),
                           .is_observer = step->candidate.phase == OBSERVER_PHASE,
                           .threading = threading_of(step),
                           .why_threading = keel_step_why_not_spread(step),
                           .reads = names_of(&step->read),
                           .writes = names_of(&step->written),
                           .reads_elsewhere = names_of(&step->read_elsewhere),
                           .why_ordered = why_ordered(step),
                           .runs_once = step->form == FORM_ONCE,
                           .uses_commands = step->uses_commands || step->form == FORM_CLASS,
                           .uses_world = step->uses_world || step->form == FORM_CLASS,
                           .after = names_ahead_of(step),
                           .triggers = triggers_of(step)};
    if (!entry.is_observer) {
        describe_pass(&schedule->phases[step->candidate.phase], step, &entry);
    }
    return entry;
}

KeelSchedule keel_schedule_describe(const Schedule *schedule, const Schedule *first) {
    KeelSchedule report = {0};
    for (int is_input = 1; is_input >= 0; is_input--) {
        for (size_t i = 0; i < schedule->steps.count; i++) {
            const Step *step = schedule->steps.items[i];
            if ((step->candidate.phase == KEEL_PHASE_INPUT) == is_input) {
                keel_array_add(&report, describe_step(schedule, step));
                keel_array_last(&report).awaits_trait =
                    !keel_schedule_find(first, keel_candidate_identity(&step->candidate));
            }
        }
    }
    return report;
}

KeelSchedule keel_world_schedule(const KeelWorld *world) {
    const Schedule *schedule = keel_world_state(world, "keel_world_schedule")->schedule;
    return keel_schedule_describe(schedule, schedule);
}

void keel_schedule_free(KeelSchedule *schedule) {
    for (size_t i = 0; i < schedule->count; i++) {
        KeelScheduled *entry = &schedule->items[i];
        keel_string_free(&entry->name);
        keel_string_free(&entry->group);
        keel_string_free(&entry->why_threading);
        keel_string_free(&entry->why_new_pass);
        keel_string_free(&entry->why_new_stage);
        keel_strings_free(&entry->reads);
        keel_strings_free(&entry->writes);
        keel_strings_free(&entry->reads_elsewhere);
        keel_string_free(&entry->why_ordered);
        keel_strings_free(&entry->after);
        keel_strings_free(&entry->triggers);
    }
    keel_array_free(schedule);
}
