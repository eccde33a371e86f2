#include "module_entry.h"

#include "report.h"

#include <keel/core/map.h>

#include <stdlib.h>

// A list holds the file's id, its path, and a line for each name: "<line> <column> <what it is>".
enum {
    ID_LINE,
    PATH_LINE,
    FIRST_NAME_LINE
};

typedef KEEL_MAP(KeelString, KeelPlace) Places;

const char *module_declarations_name(const char *module, const char *id) {
    return text_format("keel_gen_declarations_%s_%s", module, id);
}

static void write_name(Output *output, KeelPlace place, const char *what) {
    output_line(output, "%u %u %s", place.line, place.column, what);
}

void module_write_names(const Job *job, const Model *model, const char *path) {
    Output output = {.job = job};
    output_line(&output, "%s\n%s", job->id, job->input);
    for (size_t i = 0; i < model->types.count; i++) {
        const Type *type = &model->types.items[i];
        // Reflections of a foreign type merge, so they must not look alike here.
        write_name(&output, type->notes.place,
                   type->foreign ? text_format("'%s' as reflected by %s", type->name, job->id)
                                 : text_format("a type named '%s'", type->name));
    }
    for (size_t i = 0; i < model->functions.count; i++) {
        const Function *function = &model->functions.items[i];
        write_name(&output, function->notes.place,
                   text_format("a function named '%s'", function->name));
        if (function->overrides) {
            write_name(&output, function->notes.place,
                       text_format("an override of '%s' for '%s'", function->overrides,
                                   function->parameters.items[0].type));
        }
    }
    output_save(&output, path);
}

static void check_names(const char *module, const Texts *list, Places *places) {
    for (size_t i = FIRST_NAME_LINE; i < list->count; i++) {
        char *rest;
        KeelPlace place = {.file = list->items[PATH_LINE]};
        place.line = (uint32_t)strtoul(list->items[i], &rest, 10);
        place.column = (uint32_t)strtoul(rest, &rest, 10);
        KeelPlace *first = keel_map_find_or_add(places, keel_string_borrow(rest));
        if (first->file) {
            report_error(place, "module '%s' already has%s; rename or remove one", module, rest);
            report_note(*first, "the other is here");
        } else {
            *first = place;
        }
    }
}

static void write_entry(Output *output, const char *module, bool loadable, const Texts *files) {
    output_line(output, GENERATED_NOTICE "\n#include <keel/reflect/register.h>\n");
    for (size_t i = 0; i < files->count; i++) {
        output_line(output, "extern const KeelDeclarations %s;", files->items[i]);
    }
    output_line(output, "\nKEEL_API KeelModuleEntry keel_module_%s;\n", module);
    output_line(output, "const KeelModuleDesc *keel_module_%s(void) {", module);
    output_line(output, "    static const KeelDeclarations *const keel_files[] = {");
    for (size_t i = 0; i < files->count; i++) {
        output_line(output, "        &%s,", files->items[i]);
    }
    output_line(output, "        NULL,\n    };\n    static const KeelModuleDesc keel_desc = {");
    output_member(output, 2, "abi", "KEEL_ABI");
    output_member(output, 2, "name", text_literal(module));
    output_member(output, 2, "files", "keel_files");
    output_member(output, 2, "file_count", text_format("%zu", files->count));
    output_member(output, 2, "loadable", loadable ? "true" : NULL);
    output_line(output, "    };\n    return &keel_desc;\n}");
    if (!loadable) {
        // The priority puts it before the program's own constructors, which may look for types.
        output_line(output,
                    "\n__attribute__((constructor(200))) static void keel_gen_link_%s(void) {\n"
                    "    static KeelLinkedModule keel_linked = {.entry = keel_module_%s};\n"
                    "    keel_type_register_linked(&keel_linked);\n"
                    "}",
                    module, module);
    }
}

void module_write_entry(const char *module, bool loadable, const Texts *name_lists,
                        const char *path) {
    Places places = {0};
    Texts files = {0};
    for (size_t i = 0; i < name_lists->count; i++) {
        Texts list = texts_read_lines(name_lists->items[i]);
        if (list.count > FIRST_NAME_LINE) {
            check_names(module, &list, &places);
            keel_array_add(&files, module_declarations_name(module, list.items[ID_LINE]));
        }
    }
    if (!report_has_errors()) {
        Output output = {0};
        write_entry(&output, module, loadable, &files);
        output_save(&output, path);
    }
}
