// What nodes ask of their context.
#include "run.h"

void keel_tree_run_init(Run *run, const Program *program) {
    // The columns are many, and those in use are filled in later.
    __builtin_memset(run, 0, offsetof(Run, columns));
    run->context.columns = run->columns;
    run->context.run = run;
    run->arguments[1] = &run->context;
    run->program = program;
    run->wake = INFINITY;
    run->candidate = KEEL_NOT_FOUND;
}

void keel_tree_refuse_data(const KeelTreeContext *context, const KeelType *type) {
    keel_panic("keel_tree_data: %s has no field \"data\" of the type %s",
               keel_object_type(context->run->arguments[0])->name, type->name);
}

void keel_tree_refuse_access(const KeelTreeContext *context, const KeelType *type, bool writes) {
    const char *node = keel_object_type(context->run->arguments[0])->name;
    const char *verb = writes ? "write" : "read";
    KEEL_REQUIRE(type != KEEL_TYPE(KeelPoint),
                 "%s cannot %s the position; call keel_tree_link_position when it links", node,
                 verb);
    keel_panic("keel_tree_%s: %s has not linked that access; add 'meta.%s = %s' to its marker",
               verb, node, verb, type->name);
}

KeelPoint keel_tree_position(const KeelTreeContext *context) {
    return keel_position_read(&context->run->position, keel_tree_read(context, KeelPoint));
}

void keel_tree_set_position(KeelTreeContext *context, KeelPoint point) {
    keel_position_write(&context->run->position, keel_tree_write(context, KeelPoint), point);
}

KeelRandom *keel_tree_random(KeelTreeContext *context) {
    Run *run = context->run;
    if (!run->has_random) {
        run->random = keel_view_random(run->view, context->row);
        run->has_random = true;
    }
    return &run->random;
}

double keel_tree_roll(KeelTreeContext *context) {
    return keel_random_double(keel_tree_random(context));
}

void keel_tree_wake_in(KeelTreeContext *context, double seconds) {
    if (!(seconds >= context->run->wake)) {
        context->run->wake = seconds > 0 ? seconds : 0;
    }
}
