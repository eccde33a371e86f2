#include "writer.h"

static bool takes(const Function *function, ArgumentKind kind) {
    for (size_t i = 0; i < function->arguments.count; i++) {
        if (function->arguments.items[i].kind == kind) {
            return true;
        }
    }
    return false;
}

/// How the argument is held while the loop runs, as the variable `keel_<index>`.
static const char *held_type(const Function *function, const Argument *argument) {
    if (argument->kind == ARGUMENT_CAUSE) {
        return "KeelCause ";
    }
    if (argument->kind == ARGUMENT_COMMANDS) {
        return "KeelCommands *";
    }
    if (argument->kind == ARGUMENT_RANDOM) {
        return "const void *";
    }
    // Through the world, a function can reach the same fragments a second way.
    bool unaliased = argument->kind == ARGUMENT_FRAME ||
                     (argument->kind == ARGUMENT_FRAGMENT && !takes(function, ARGUMENT_WORLD));
    return text_format("%s%s *%s", argument->writes ? "" : "const ", argument->c_type,
                       unaliased ? "restrict " : "");
}

static const char *unpacked(const Argument *argument, size_t index) {
    return argument->kind == ARGUMENT_CAUSE      ? "keel_context->cause"
           : argument->kind == ARGUMENT_COMMANDS ? "keel_context->commands"
                                                 : text_format("keel_arguments[%zu]", index);
}

static const char *for_one_row(const Argument *argument, size_t index) {
    const char *held = text_format("keel_%zu", index);
    switch (argument->kind) {
    case ARGUMENT_FRAGMENT:
        return argument->may_be_absent ? text_format("%s ? %s + keel_row : NULL", held, held)
                                       : text_format("%s + keel_row", held);
    case ARGUMENT_ENTITY:
        return text_format("%s[keel_row]", held);
    case ARGUMENT_RANDOM:
        return "&keel_stream";
    default:
        return held;
    }
}

/// The lists that a processor's generated functions share.
typedef struct LoopLists {
    KeelString parameters, forwarded, unpacked, row;
    size_t random_index;
} LoopLists;

static LoopLists loop_lists(const Function *function) {
    LoopLists lists = {.parameters = keel_string("size_t keel_count"),
                       .forwarded = keel_string("keel_count"),
                       .unpacked = keel_string("keel_count"),
                       .random_index = KEEL_NOT_FOUND};
    for (size_t i = 0; i < function->arguments.count; i++) {
        const Argument *argument = &function->arguments.items[i];
        keel_string_append_format(&lists.parameters, ", %skeel_%zu", held_type(function, argument),
                                  i);
        keel_string_append_format(&lists.forwarded, ", keel_%zu", i);
        keel_string_append_format(&lists.unpacked, ", %s", unpacked(argument, i));
        keel_string_append_format(&lists.row, "%s%s", i ? ", " : "", for_one_row(argument, i));
        lists.random_index = argument->kind == ARGUMENT_RANDOM ? i : lists.random_index;
    }
    if (lists.random_index != KEEL_NOT_FOUND) {
        keel_string_append(&lists.parameters, ", const KeelLoopContext *restrict keel_context");
        keel_string_append(&lists.forwarded, ", keel_context");
        keel_string_append(&lists.unpacked, ", keel_context");
    }
    return lists;
}

static void write_body(Output *output, const char *name, const LoopLists *lists) {
    output_line(output, "KEEL_LOOP_BODY void keel_gen_body_%s(%s) {", name,
                lists->parameters.chars);
    output_line(output, "    for (size_t keel_row = 0; keel_row < keel_count; keel_row++) {");
    if (lists->random_index != KEEL_NOT_FOUND) {
        output_line(output,
                    "        KeelRandom keel_stream = keel_loop_random(keel_context, keel_%zu, "
                    "keel_row);",
                    lists->random_index);
    }
    output_line(output, "        %s(%s);\n    }\n}\n", name, keel_string_chars(&lists->row));
}

static void write_variant(Output *output, const char *name, const LoopLists *lists,
                          const char *variant, const char *attributes) {
    output_line(output,
                "%s KEEL_LOOP_ROWS void keel_gen_rows_%s_%s(%s) {\n    keel_gen_body_%s(%s);\n}\n",
                attributes, variant, name, lists->parameters.chars, name, lists->forwarded.chars);
    output_line(output,
                "%s void keel_gen_loop_%s_%s(void *const *keel_arguments, size_t keel_count, "
                "const KeelLoopContext *keel_context) {\n"
                "    (void)keel_arguments, (void)keel_context;\n"
                "    keel_gen_rows_%s_%s(%s);\n"
                "}",
                attributes, variant, name, variant, name, lists->unpacked.chars);
}

static void write_arguments(Output *output, const Function *function) {
    static const char *const kinds[] = {
        "FRAGMENT", "CHUNK_FRAGMENT", "SHARED_FRAGMENT", "SUBSYSTEM", "EVENT", "ENTITY",
        "FRAME",    "WORLD",          "RANDOM",          "COMMANDS",  "CAUSE", "SIGNALS"};
    output_line(output, "    .arguments = (const KeelArgumentDesc[]){");
    for (size_t i = 0; i < function->arguments.count; i++) {
        const Argument *argument = &function->arguments.items[i];
        output_line(output,
                    "        {.name = %s, .kind = KEEL_ARGUMENT_%s, .type = %s, .writes = %s},",
                    text_literal(argument->name), kinds[argument->kind],
                    argument->type ? text_literal(argument->type) : "NULL",
                    argument->writes ? "true" : "false");
    }
    output_line(output, "    },");
    output_member(output, 1, "argument_count", text_format("%zu", function->arguments.count));
}

/// The enum values that an option names, joined by `|`; null if there are none.
static const char *named_constants(const Marker *marker, const char *key, const char *prefix) {
    Texts values = marker_values(marker, key);
    KeelString constants = {0};
    for (size_t i = 0; i < values.count; i++) {
        keel_string_append_format(&constants, "%s%s%s", i ? " | " : "", prefix, values.items[i]);
    }
    keel_string_to_upper(&constants);
    return values.count > 0 ? constants.chars : NULL;
}

static void write_options(Output *output, const Marker *marker) {
    static const char *const lists[] = {"before",   "after",   "with",  "without", "any",
                                        "optional", "changed", "reads", "writes",  "add",
                                        "remove",   "load",    "event", "signal"};
    const Option *group = marker_option(marker, "group");
    output_member(output, 1, "phase", named_constants(marker, "phase", "KEEL_PHASE_"));
    output_member(output, 1, "group", group ? text_literal(group->value) : NULL);
    for (size_t i = 0; i < KEEL_COUNT(lists); i++) {
        output_member(output, 1, lists[i], list_literal(marker_values(marker, lists[i])));
    }
    output_member(output, 1, "runs_on", named_constants(marker, "runs_on", "KEEL_RUNS_ON_"));
    output_member(output, 1, "serial", marker_option(marker, "serial") ? "true" : NULL);
    output_member(output, 1, "parents_first",
                  marker_option(marker, "parents_first") ? "true" : NULL);
    output_member(output, 1, "manual", marker_option(marker, "manual") ? "true" : NULL);
}

void write_processor(Output *output, const Function *function) {
    const char *name = function->name;
    LoopLists lists = loop_lists(function);
    write_body(output, name, &lists);
    write_variant(output, name, &lists, "baseline", "KEEL_LOOP_BASELINE");
    output_line(output, "\n#ifdef KEEL_LOOP_AVX2");
    write_variant(output, name, &lists, "avx2", "KEEL_LOOP_AVX2");
    output_line(output, "#endif\n");

    output_line(output, "static const KeelProcessorDesc keel_gen_processor_%s = {", name);
    if (function->arguments.count > 0) {
        write_arguments(output, function);
    }
    output_line(output,
                "    .loop = keel_gen_loop_baseline_%s,\n"
                "#ifdef KEEL_LOOP_AVX2\n"
                "    .loop_avx2 = keel_gen_loop_avx2_%s,\n"
                "#endif",
                name, name);
    write_options(output, function->notes.marker);
    output_line(output, "};\n");
}
