// Turns a processor's description into a step. The header tool has caught most mistakes by now, but
// not in what is registered by hand, nor those that depend on other modules.
#include "mass/step.h"

#include <keel/core/hash.h>
#include <keel/core/memory.h>
#include <keel/core/platform/cpu.h>

#include <stdio.h>
#include <string.h>

#define DATA_FLAGS (MEMBER_FLAGS & ~KEEL_TYPE_TAG)

/// What a name must lead to.
typedef struct Expectation {
    const char *noun;
    uint32_t flags;
    bool subsystem, any_struct;
} Expectation;

static const Expectation a_member = {"a fragment or a tag", MEMBER_FLAGS, false, false};
static const Expectation some_data = {"a fragment", DATA_FLAGS, false, false};
static const Expectation shared_state = {"a fragment, a tag or a world subsystem", MEMBER_FLAGS,
                                         true, false};
static const Expectation by_argument_kind[] = {
    [KEEL_ARGUMENT_FRAGMENT] = {"a fragment", KEEL_TYPE_FRAGMENT, false, false},
    [KEEL_ARGUMENT_CHUNK_FRAGMENT] = {"a chunk fragment", KEEL_TYPE_CHUNK_FRAGMENT, false, false},
    [KEEL_ARGUMENT_SHARED_FRAGMENT] = {"a shared fragment", KEEL_TYPE_SHARED_FRAGMENT, false,
                                       false},
    [KEEL_ARGUMENT_SUBSYSTEM] = {"a world subsystem", 0, true, false},
    [KEEL_ARGUMENT_EVENT] = {"a reflected struct", 0, false, true},
};

KEEL_PRINTF(3, 4)
static bool refuse(const Step *step, KeelError *error, const char *format, ...) {
    char cause[sizeof error->cause];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return keel_fail_at(error, KEEL_ERROR_INVALID, step->function->notes.place, "%s '%s' %s",
                        keel_step_noun(step), step->function->name, cause);
}

static const KeelType *find_type(const Step *step, const char *name, const Expectation *expected,
                                 KeelError *error) {
    const KeelType *type = name ? keel_type_find(name) : NULL;
    if (type && ((type->flags & expected->flags) ||
                 (expected->subsystem && keel_type_is_a(type, KEEL_TYPE(KeelWorldSubsystem))) ||
                 (expected->any_struct && type->kind == KEEL_KIND_STRUCT))) {
        return type;
    }
    refuse(step, error, "names %s, which is not %s", name ? name : "no type",
           type ? expected->noun : "registered; does its module need to be listed in \"depends\"?");
    return NULL;
}

static bool find_types(const Step *step, const char *const *names, const Expectation *expected,
                       Types *types, KeelError *error) {
    for (; names && *names; names++) {
        const KeelType *type = find_type(step, *names, expected, error);
        if (!type) {
            return false;
        }
        keel_array_add(types, type);
    }
    return true;
}

static bool find_options(Step *step, Types *optional, KeelError *error) {
    const KeelProcessorDesc *desc = step->desc;
    const Expectation *an_event = &by_argument_kind[KEEL_ARGUMENT_EVENT];
    return find_types(step, desc->with, &a_member, &step->filter.all, error) &&
           find_types(step, desc->without, &a_member, &step->filter.none, error) &&
           find_types(step, desc->any, &a_member, &step->filter.any, error) &&
           find_types(step, desc->optional, &shared_state, optional, error) &&
           find_types(step, desc->changed, &some_data, &step->changed, error) &&
           find_types(step, desc->reads, &shared_state, &step->reads, error) &&
           find_types(step, desc->writes, &shared_state, &step->written, error) &&
           find_types(step, desc->add, &a_member, &step->triggers[TRIGGER_ADD], error) &&
           find_types(step, desc->remove, &a_member, &step->triggers[TRIGGER_REMOVE], error) &&
           find_types(step, desc->load, &a_member, &step->triggers[TRIGGER_LOAD], error) &&
           find_types(step, desc->event, an_event, &step->triggers[TRIGGER_EVENT], error);
}

static bool may_be_absent(const Step *step, const Types *optional, const KeelType *type) {
    return keel_types_contain(optional, type) || keel_types_contain(&step->filter.any, type);
}

static bool add_argument(Step *step, const KeelArgumentDesc *desc, const Types *optional,
                         KeelError *error) {
    Argument argument = {.kind = desc->kind, .writes = desc->writes};
    if (desc->kind <= KEEL_ARGUMENT_EVENT) {
        argument.type = find_type(step, desc->type, &by_argument_kind[desc->kind], error);
        if (!argument.type) {
            return false;
        }
        argument.optional = may_be_absent(step, optional, argument.type);
    }
    keel_array_add(&step->arguments, argument);

    bool of_entity = desc->kind <= KEEL_ARGUMENT_SHARED_FRAGMENT;
    if (of_entity && !argument.optional) {
        keel_array_add(&step->filter.all, argument.type);
    }
    if (argument.writes && desc->kind <= KEEL_ARGUMENT_SUBSYSTEM) {
        keel_array_add(&step->written, argument.type);
        step->writes_shared |= desc->kind == KEEL_ARGUMENT_SHARED_FRAGMENT;
        step->serial |= step->writes_shared || desc->kind == KEEL_ARGUMENT_SUBSYSTEM;
    }
    step->per_entity |= of_entity || desc->kind == KEEL_ARGUMENT_ENTITY;
    step->uses_commands |= desc->kind == KEEL_ARGUMENT_COMMANDS;
    step->uses_random |= desc->kind == KEEL_ARGUMENT_RANDOM;
    return true;
}

static bool resolve(Step *step, KeelError *error) {
    Types optional = {0};
    bool ok = find_options(step, &optional, error);
    for (size_t i = 0; ok && i < step->desc->argument_count; i++) {
        ok = add_argument(step, &step->desc->arguments[i], &optional, error);
    }
    for (size_t i = 0; ok && i < step->changed.count; i++) {
        if (!may_be_absent(step, &optional, step->changed.items[i])) {
            keel_array_add(&step->filter.all, step->changed.items[i]);
        }
    }
    keel_array_free(&optional);
    const Filter *filter = &step->filter;
    step->per_entity |= filter->all.count + filter->any.count + filter->none.count > 0;
    return ok;
}

static bool check_filter(const Step *step, KeelError *error) {
    for (size_t i = 0; i < step->filter.none.count; i++) {
        const KeelType *type = step->filter.none.items[i];
        if (keel_types_contain(&step->filter.all, type)) {
            return refuse(step, error, "both needs and excludes %s, so it would never run",
                          type->name);
        }
    }
    return true;
}

static bool check_parallel_access(const Step *step, KeelError *error) {
    if (step->desc->serial || !step->per_entity || step->phase == OBSERVER_PHASE) {
        return true;
    }
    if (step->desc->writes && step->desc->writes[0]) {
        return refuse(step, error, "writes the %s of other entities; mark it serial",
                      step->desc->writes[0]);
    }
    for (size_t i = 0; i < step->reads.count; i++) {
        if (keel_types_contain(&step->written, step->reads.items[i])) {
            return refuse(step, error, "writes %s and reads that of other entities; mark it serial",
                          step->reads.items[i]->name);
        }
    }
    return true;
}

// `present` is skipped when headless, so anything saved that it wrote would break determinism.
static bool check_present(const Step *step, KeelError *error) {
    if (step->phase != KEEL_PHASE_PRESENT) {
        return true;
    }
    if (step->uses_commands) {
        return refuse(step, error, "takes commands, which the phase 'present' cannot issue");
    }
    for (size_t i = 0; i < step->written.count; i++) {
        const KeelType *type = step->written.items[i];
        for (size_t k = 0; k < type->property_count; k++) {
            if (!(type->properties[k].flags & KEEL_PROPERTY_TRANSIENT)) {
                return refuse(step, error,
                              "writes %s, whose field '%s' is saved, in the phase 'present'; make "
                              "the parameter const, or the field transient",
                              type->name, type->properties[k].name);
            }
        }
    }
    return true;
}

static bool check_desc(const Step *step, KeelError *error) {
    const KeelProcessorDesc *desc = step->desc;
    if (!desc || !desc->loop) {
        return refuse(step, error, "has no loop; its details must be a KeelProcessorDesc");
    }
    if (desc->argument_count > KEEL_MAX_PARAMETERS) {
        return refuse(step, error, "has more than KEEL_MAX_PARAMETERS (%d) parameters",
                      KEEL_MAX_PARAMETERS);
    }
    return (unsigned)desc->phase < KEEL_PHASE_COUNT || refuse(step, error, "has an unknown phase");
}

static bool build(Step *step, KeelError *error) {
    if (!check_desc(step, error)) {
        return false;
    }
    const KeelProcessorDesc *desc = step->desc;
    step->phase = step->phase == OBSERVER_PHASE ? OBSERVER_PHASE : desc->phase;
    step->serial = desc->serial;
    step->loop =
        desc->loop_avx2 && keel_cpu_simd() == KEEL_SIMD_AVX2 ? desc->loop_avx2 : desc->loop;
    return resolve(step, error) && check_filter(step, error) &&
           check_parallel_access(step, error) && check_present(step, error);
}

Step *keel_step_create(const KeelFunction *function, KeelError *error) {
    Step *step = KEEL_NEW(Step);
    step->function = function;
    step->desc = function->details;
    step->phase = function->role == KEEL_ROLE_OBSERVER ? OBSERVER_PHASE : 0;
    step->name_hash = keel_hash_bytes(function->full_name, strlen(function->full_name), 0);
    if (!build(step, error)) {
        keel_step_destroy(step);
        return NULL;
    }
    return step;
}
