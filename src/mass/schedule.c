#include "mass/schedule.h"

#include <keel/core/memory.h>
#include <keel/object/heap.h>

static Functions find_known(const void *heap) {
    Functions known = {0};
    KeelFunctionList all = keel_function_list_all();
    for (size_t i = 0; i < all.count; i++) {
        const KeelFunction *function = all.items[i];
        if ((function->role == KEEL_ROLE_PROCESSOR || function->role == KEEL_ROLE_OBSERVER) &&
            keel_heap_admits(heap, function->registration)) {
            keel_array_add(&known, function);
        }
    }
    keel_free(all.items);
    return known;
}

static bool runs(const KeelFunction *function, const ScheduleDesc *desc) {
    const KeelProcessorDesc *details = function->details;
    if (!details) {
        return true; // Making its step reports the fault.
    }
    uint32_t runs_on = details->runs_on ? details->runs_on : ~(uint32_t)KEEL_RUNS_ON_EDITOR;
    bool wanted = !details->manual;
    for (size_t i = 0; desc->added && i < desc->added->count; i++) {
        wanted |= desc->added->items[i] == function;
    }
    return wanted && (runs_on & desc->runs_on);
}

static bool create_steps(Schedule *schedule, const Functions *known, const ScheduleDesc *desc,
                         KeelError *error) {
    for (size_t i = 0; i < known->count; i++) {
        if (runs(known->items[i], desc)) {
            Step *step = keel_step_create(known->items[i], error);
            if (!step) {
                return false;
            }
            keel_array_add(&schedule->steps, step);
        }
    }
    return true;
}

/// Whether `reader` looks at something of other entities that `writer` writes.
static bool reads_output(const Step *reader, const Step *writer) {
    for (size_t i = 0; i < reader->reads.count; i++) {
        if (keel_types_contain(&writer->written, reader->reads.items[i])) {
            return true;
        }
    }
    return false;
}

static bool can_fuse(const Pass *pass, const Step *step) {
    for (size_t i = 0; i < pass->step_count; i++) {
        const Step *other = pass->steps[i];
        if (other->serial || !other->per_entity || reads_output(step, other) ||
            reads_output(other, step)) {
            return false;
        }
    }
    return step->per_entity && !step->serial;
}

static void fuse(Phase *phase, bool unfused) {
    for (size_t i = 0; i < phase->step_count; i++) {
        Step *step = phase->steps[i];
        if (i == 0 || unfused || !can_fuse(&keel_array_last(&phase->passes), step)) {
            keel_array_add(&phase->passes, (Pass){.steps = &phase->steps[i]});
        }
        keel_array_last(&phase->passes).step_count++;
        step->pass = (uint32_t)phase->passes.count - 1;
    }
}

static void divide(Schedule *schedule, bool unfused) {
    for (size_t i = 0; i < schedule->steps.count; i++) {
        Step *step = schedule->steps.items[i];
        Phase *phase = &schedule->phases[step->phase];
        if (phase->step_count == 0) {
            phase->steps = &schedule->steps.items[i];
        }
        step->position = (uint32_t)phase->step_count++;
        for (size_t k = 0; k < step->changed.count; k++) {
            keel_set_add(&schedule->watched, step->changed.items[k]);
        }
    }
    for (size_t phase = 0; phase < KEEL_PHASE_COUNT; phase++) {
        fuse(&schedule->phases[phase], unfused);
    }
}

Schedule *keel_schedule_create(const ScheduleDesc *desc, KeelError *error) {
    Schedule *schedule = KEEL_NEW(Schedule);
    Functions known = find_known(desc->heap);
    bool ok = create_steps(schedule, &known, desc, error) &&
              keel_steps_order(&schedule->steps, &known, error);
    keel_array_free(&known);
    if (!ok) {
        keel_schedule_destroy(schedule);
        return NULL;
    }
    divide(schedule, desc->unfused);
    return schedule;
}

void keel_schedule_destroy(Schedule *schedule) {
    if (!schedule) {
        return;
    }
    for (size_t i = 0; i < KEEL_PHASE_COUNT; i++) {
        Phase *phase = &schedule->phases[i];
        for (size_t k = 0; k < phase->passes.count; k++) {
            keel_array_free(&phase->passes.items[k].visits);
        }
        keel_array_free(&phase->passes);
    }
    for (size_t i = 0; i < schedule->steps.count; i++) {
        keel_step_destroy(schedule->steps.items[i]);
    }
    keel_array_free(&schedule->steps);
    keel_set_free(&schedule->watched);
    keel_free(schedule);
}
