#include "writer.h"

static bool is_loop(const Function *function) {
    return function->role == KEEL_ROLE_PROCESSOR || function->role == KEEL_ROLE_OBSERVER;
}

static const char *unpacked_argument(const Parameter *parameter, size_t index) {
    const char *argument = text_format("keel_arguments[%zu]", index);
    if (parameter->c_string) {
        return text_format("keel_string_chars(%s)", argument);
    }
    return parameter->passing == KEEL_BY_VALUE
               ? text_format("*(%s *)%s", parameter->c_type, argument)
               : argument;
}

static void write_thunk(Output *output, const Function *function) {
    KeelString arguments = {0};
    for (size_t i = 0; i < function->parameters.count; i++) {
        keel_string_append_format(&arguments, "%s%s", i ? ", " : "",
                                  unpacked_argument(&function->parameters.items[i], i));
    }
    const char *call = text_format("%s(%s)", function->name, keel_string_chars(&arguments));
    output_line(output,
                "static void keel_gen_thunk_%s(void *keel_context, void *const *keel_arguments, "
                "void *keel_result) {\n"
                "    (void)keel_context, (void)keel_arguments, (void)keel_result;",
                function->name);
    if (function->result.c_string) {
        output_line(output, "    *(KeelString *)keel_result = keel_string(%s);", call);
    } else if (function->result.type) {
        output_line(output,
                    "    %s keel_value = %s;\n"
                    "    __builtin_memcpy(keel_result, &keel_value, sizeof keel_value);",
                    function->result.c_type, call);
    } else {
        output_line(output, "    %s;", call);
    }
    output_line(output, "}\n");
}

static const char *packed_argument(const Parameter *parameter, size_t index) {
    if (parameter->c_string) {
        return text_format("(KeelString[]){keel_string_borrow(keel_%zu)}", index);
    }
    return text_format("(void *)%skeel_%zu", parameter->passing == KEEL_BY_VALUE ? "&" : "", index);
}

/// Defines `name`, with the signature of `function`, to call the version of `virtual` that the
/// class `type` has. `type` is an expression, or null to call nothing.
static void write_dispatcher(Output *output, const Function *function, const char *prefix,
                             const char *name, const char *virtual, const char *type) {
    KeelString parameters = {0};
    KeelString arguments = {0};
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        keel_string_append_format(&parameters, "%s%s keel_%zu", i ? ", " : "", parameter->c_type,
                                  i);
        keel_string_append_format(&arguments, "%s%s", i ? ", " : "", packed_argument(parameter, i));
    }
    bool returns = function->result.type != NULL;
    output_line(output, "%s %s %s(%s) {", prefix, function->result.c_type, name, parameters.chars);
    output_line(output, "    void *const keel_arguments[] = {%s};", arguments.chars);
    if (returns) {
        output_line(output, "    %s keel_result = {0};", function->result.c_type);
    }
    if (type) {
        output_line(output,
                    "    static KeelVirtualSite keel_site = {.name = %s};\n"
                    "    keel_virtual_call(&keel_site, %s, keel_arguments, %s);",
                    text_literal(virtual), type, returns ? "&keel_result" : "NULL");
    } else {
        output_line(output, "    (void)keel_arguments;");
    }
    output_line(output, "%s}\n", returns ? "    return keel_result;\n" : "");
}

static void write_super(Output *output, const Function *function) {
    const char *name = text_format("keel_gen_super_%s", function->name);
    const char *type =
        function->super_class ? text_format("keel_typeof_%s()", function->super_class) : NULL;
    write_dispatcher(output, function, "KEEL_INLINE", name, function->overrides, type);
    output_line(output,
                "%sKeelUntypedFunction *keel_super_%s(void) {\n"
                "    return (KeelUntypedFunction *)%s;\n"
                "}\n",
                output->job->is_header ? "" : "KEEL_INLINE ", function->name, name);
}

static void write_parameters(Output *output, const Function *function) {
    static const char *const passings[] = {"KEEL_BY_VALUE", "KEEL_BY_POINTER",
                                           "KEEL_BY_CONST_POINTER"};
    output_line(output, "        .parameters = (const KeelParameterDesc[]){");
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        output_line(output, "            {.name = %s, .type = %s, .passing = %s},",
                    text_literal(parameter->name),
                    parameter->type ? text_literal(parameter->type) : "NULL",
                    passings[parameter->passing]);
    }
    output_line(output, "        },");
    output_member(output, 2, "parameter_count", text_format("%zu", function->parameters.count));
}

static void write_descriptor(Output *output, const Function *function) {
    static const char *const roles[] = {"PLAIN",    "VIRTUAL", "OVERRIDE", "PROCESSOR",
                                        "OBSERVER", "STARTUP", "SHUTDOWN"};
    output_line(output, "    {");
    output_member(output, 2, "name", text_literal(function->name));
    output_member(output, 2, "role", text_format("KEEL_ROLE_%s", roles[function->role]));
    output_member(output, 2, "flags", function->flags);
    if (function->parameters.count > 0) {
        write_parameters(output, function);
    }
    output_member(output, 2, "result", optional_literal(function->result.type));
    output_member(output, 2, "overrides", optional_literal(function->overrides));
    if (is_loop(function)) {
        output_member(output, 2, "details", text_format("&keel_gen_processor_%s", function->name));
    } else if (function->role != KEEL_ROLE_VIRTUAL) {
        output_member(output, 2, "thunk", text_format("keel_gen_thunk_%s", function->name));
    }
    output_notes(output, 2, &function->notes);
    output_line(output, "    },");
}

void write_functions(Output *output, const Model *model) {
    for (size_t i = 0; i < model->functions.count; i++) {
        const Function *function = &model->functions.items[i];
        if (is_loop(function)) {
            write_processor(output, function);
        } else if (function->role == KEEL_ROLE_VIRTUAL) {
            write_dispatcher(output, function, "__attribute__((unused))", function->name,
                             function->name, "NULL");
        } else {
            write_thunk(output, function);
        }
        if (function->role == KEEL_ROLE_OVERRIDE) {
            write_super(output, function);
        }
    }
    output_line(output, "static const KeelFunctionDesc keel_gen_functions_%s[] = {",
                output->job->id);
    for (size_t i = 0; i < model->functions.count; i++) {
        write_descriptor(output, &model->functions.items[i]);
    }
    output_line(output, "};\n");
}
