// Decides which neighbours in a phase are fused, and which run side by side. Each rule gives its
// reason, which `keel schedule` shows.
#include "mass/schedule.h"

KeelString keel_step_why_not_spread(const Step *step) {
    if (step->form == FORM_CLASS) {
        return keel_string("it is a class, which spreads its own queries");
    }
    if (step->candidate.phase > KEEL_PHASE_FRAME_END) {
        return keel_string(step->candidate.phase == OBSERVER_PHASE
                               ? "it is an observer"
                               : "its phase is outside the frame");
    }
    if (step->form == FORM_ONCE) {
        return keel_string("it runs once a frame");
    }
    if (step->stays_on_engine_thread) {
        return keel_string(keel_step_query(step)->parents_first ? "it goes parents first"
                                                                : "it is serial");
    }
    const KeelType *written = keel_query_serial_cause(keel_step_query(step));
    return written ? keel_string_format("it writes %s", written->name) : (KeelString){0};
}

static bool is_spread(const Step *step) {
    return step->form == FORM_CHUNKS && !step->stays_on_engine_thread &&
           !keel_query_serial_cause(keel_step_query(step));
}

/// A type that is in both lists, or null. A subsystem may be named by a base class.
static const KeelType *common_type(const Types *some, const Types *others) {
    for (size_t i = 0; i < some->count; i++) {
        for (size_t k = 0; k < others->count; k++) {
            const KeelType *a = some->items[i], *b = others->items[k];
            if (a->depth > b->depth ? keel_type_is_a(a, b) : keel_type_is_a(b, a)) {
                return a;
            }
        }
    }
    return NULL;
}

static KeelString why_not_fused(const Step *step, const Step *other) {
    if (!is_spread(step) || !is_spread(other)) {
        const Step *cause = is_spread(step) ? other : step;
        return keel_string_format(cause->form == FORM_ROWS ? "%s picks single entities"
                                                           : "%s is not spread over chunks",
                                  cause->candidate.name);
    }
    for (int turn = 0; turn < 2; turn++) {
        const Step *reader = turn ? other : step, *writer = turn ? step : other;
        const KeelType *type = common_type(&reader->read_elsewhere, &writer->written);
        if (type) {
            return keel_string_format("%s reads other entities' %s, which %s writes",
                                      reader->candidate.name, type->name, writer->candidate.name);
        }
    }
    return (KeelString){0};
}

static void add_to_passes(Phase *phase, Step *const *step, bool unfused) {
    KeelString why = {0};
    if (phase->passes.count > 0) {
        const Pass *last = &keel_array_last(&phase->passes);
        why = unfused ? keel_string("fusion is off") : why;
        for (size_t i = 0; why.length == 0 && i < last->step_count; i++) {
            why = why_not_fused(*step, last->steps[i]);
        }
    }
    if (phase->passes.count == 0 || why.length > 0) {
        keel_array_add(&phase->passes,
                       (Pass){.steps = step, .spreads = is_spread(*step), .why_new_pass = why});
    }
    Pass *pass = &keel_array_last(&phase->passes);
    keel_string_append_format(&pass->name, "%s%s", pass->step_count++ ? " + " : "",
                              (*step)->candidate.name);
    (*step)->pass = (uint32_t)phase->passes.count - 1;
}

static bool runs_alone(const Step *step) {
    return step->form != FORM_CHUNKS || step->stays_on_engine_thread;
}

static KeelString why_not_beside(const Step *step, const Step *other, size_t first_step) {
    const char *name = step->candidate.name, *other_name = other->candidate.name;
    if (runs_alone(step) || runs_alone(other)) {
        return keel_string_format("%s runs alone", runs_alone(step) ? name : other_name);
    }
    for (size_t i = 0; i < step->after.count; i++) {
        const Precedent *rule = &step->after.items[i];
        if (first_step + other->position >= rule->begin &&
            first_step + other->position < rule->end) {
            return keel_string_copy(&rule->reason);
        }
    }
    const KeelType *type = common_type(&other->written, &step->written);
    type = type ? type : common_type(&other->written, &step->read);
    if (type) {
        return keel_string_format("%s uses %s, which %s writes", name, type->name, other_name);
    }
    type = common_type(&step->written, &other->read);
    return type ? keel_string_format("%s writes %s, which %s reads", name, type->name, other_name)
                : (KeelString){0};
}

static void add_to_stages(Phase *phase, size_t index, size_t first_step) {
    Pass *pass = &phase->passes.items[index];
    Step *const *earlier =
        index > 0 ? phase->passes.items[keel_array_last(&phase->stages).first_pass].steps
                  : pass->steps;
    for (; pass->why_new_stage.length == 0 && earlier < pass->steps; earlier++) {
        for (size_t i = 0; pass->why_new_stage.length == 0 && i < pass->step_count; i++) {
            pass->why_new_stage = why_not_beside(pass->steps[i], *earlier, first_step);
        }
    }
    if (index == 0 || pass->why_new_stage.length > 0) {
        keel_array_add(&phase->stages, (Stage){.first_pass = index});
    }
    keel_array_last(&phase->stages).pass_count++;
}

void keel_phase_divide(Phase *phase, size_t first_step, bool unfused) {
    for (size_t i = 0; i < phase->step_count; i++) {
        add_to_passes(phase, &phase->steps[i], unfused);
    }
    for (size_t i = 0; i < phase->passes.count; i++) {
        add_to_stages(phase, i, first_step);
    }
}
