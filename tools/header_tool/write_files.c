#include "module_entry.h"
#include "writer.h"

static bool has_loops(const Model *model) {
    for (size_t i = 0; i < model->functions.count; i++) {
        KeelFunctionRole role = model->functions.items[i].role;
        if (role == KEEL_ROLE_PROCESSOR || role == KEEL_ROLE_OBSERVER) {
            return true;
        }
    }
    return false;
}

static void write_type_accessors(Output *output, const Model *model) {
    for (size_t i = 0; i < model->types.count; i++) {
        const char *name = model->types.items[i].name;
        if (model->types.items[i].foreign) {
            // Several files may reflect the same foreign type.
            output_line(output, "#ifndef KEEL_REFLECTED_%s\n#define KEEL_REFLECTED_%s", name, name);
            output_line(output, "KEEL_DECLARE_TYPE(%s)\n#endif", name);
        } else {
            output_line(output, "KEEL_DECLARE_TYPE(%s)", name);
        }
    }
}

static void write_super_prototypes(Output *output, const Model *model, const char *prefix) {
    for (size_t i = 0; i < model->functions.count; i++) {
        if (model->functions.items[i].role == KEEL_ROLE_OVERRIDE) {
            output_line(output, "%svoid (*keel_super_%s(void))(void);", prefix,
                        model->functions.items[i].name);
        }
    }
}

static void write_header(Output *output, const Model *model) {
    // Some compilers take two files with equal contents for one, so `#pragma once` will not do.
    const char *guard = text_format("KEEL_GEN_%s_%s", output->job->module, output->job->id);
    output_line(output, "#ifndef %s\n#define %s\n", guard, guard);
    output_line(output, "#include <keel/reflect/type.h>\n\nKEEL_BEGIN_DECLARATIONS");
    write_type_accessors(output, model);
    write_super_prototypes(output, model, "");
    output_line(output, "KEEL_END_DECLARATIONS\n\n#endif");
}

/// It includes nothing, since the file may define macros that must come before any header.
static void write_prelude(Output *output, const Model *model) {
    for (size_t i = 0; i < model->types.count; i++) {
        output_line(output, "static inline const struct KeelType *keel_typeof_%s(void);",
                    model->types.items[i].name);
    }
    write_super_prototypes(output, model, "static inline ");
}

static void write_declarations(Output *output, const Model *model) {
    const Job *job = output->job;
    const char *name = module_declarations_name(job->module, job->id);
    output_line(output, "extern const KeelDeclarations %s;", name);
    output_line(output, "const KeelDeclarations %s = {", name);
    if (model->types.count > 0) {
        output_member(output, 1, "types", text_format("keel_gen_types_%s", job->id));
        output_member(output, 1, "type_count", text_format("%zu", model->types.count));
    }
    if (model->functions.count > 0) {
        output_member(output, 1, "functions", text_format("keel_gen_functions_%s", job->id));
        output_member(output, 1, "function_count", text_format("%zu", model->functions.count));
    }
    output_line(output, "};");
}

static void write_source(Output *output, const Model *model) {
    const Job *job = output->job;
    bool is_empty = model->types.count + model->functions.count == 0;
    if (!job->is_header) {
        write_prelude(output, model);
    }
    if (!job->is_header || !is_empty) {
        output_line(output, "#include \"%s\"\n", job->input);
    }
    if (is_empty) {
        output_line(output, "typedef int keel_gen_nothing; // C forbids an empty file.");
        return;
    }
    output_line(output, "#include <keel/reflect/generated.h>");
    if (has_loops(model)) {
        output_line(output, "#include <keel/mass/loop.h>");
    }
    output_line(output, "\nKEEL_BEGIN_GENERATED\n");
    if (!job->is_header) {
        write_type_accessors(output, model);
    }
    if (model->types.count > 0) {
        write_types(output, model);
    }
    if (model->functions.count > 0) {
        write_functions(output, model);
    }
    write_declarations(output, model);
    output_line(output, "\nKEEL_END_GENERATED");
}

void write_files(const Job *job, const Model *model) {
    Output header = {.job = job};
    output_line(&header, GENERATED_NOTICE);
    if (job->is_header) {
        write_header(&header, model);
    } else {
        write_prelude(&header, model);
    }
    output_save(&header, job->header);

    Output source = {.job = job};
    output_line(&source, GENERATED_NOTICE);
    write_source(&source, model);
    output_save(&source, job->source);
}
