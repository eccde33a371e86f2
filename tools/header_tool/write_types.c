#include "writer.h"

/// The names of the constants that a field's descriptor points to; null for those that it lacks.
typedef struct FieldConstants {
    const char *initial, *minimum, *maximum;
} FieldConstants;

static const char *write_constant(Output *output, const Constant *constant) {
    if (!constant->option) {
        return NULL;
    }
    const char *name =
        text_format("keel_gen_constant_%zu_%s", output->constant_count++, output->job->id);
    const char *before = constant->form == CONSTANT_TEXT
                             ? text_format("static const char %s[] =", name)
                             : text_format("static const %s %s =", constant->c_type, name);
    bool exact = constant->form == CONSTANT_INTEGER;
    output_line(output, exact ? "KEEL_BEGIN_EXACT_CONSTANT" : "KEEL_BEGIN_CONSTANT");
    output_user_code(output, constant->option->value_place, before, constant->option->value, ";");
    output_line(output, "KEEL_END_CONSTANT");
    return name;
}

static const char *address_of(const char *name) {
    return name ? text_format("&%s", name) : NULL;
}

static void write_initial(Output *output, const Field *field, const char *constant) {
    if (field->initial.form == CONSTANT_TEXT) {
        output_member(output, 2, "initial.text", constant);
    } else {
        output_member(output, 2, "initial.value", address_of(constant));
    }
}

static const char *table_name(const Output *output, const char *table, const Type *type) {
    return text_format("keel_gen_%s_%s_%s", table, type->name, output->job->id);
}

static void write_fields(Output *output, const Type *type) {
    KEEL_ARRAY(FieldConstants) constants = {0};
    for (size_t i = 0; i < type->fields.count; i++) {
        FieldConstants *names = keel_array_add_zeroed(&constants);
        names->initial = write_constant(output, &type->fields.items[i].initial);
        names->minimum = write_constant(output, &type->fields.items[i].minimum);
        names->maximum = write_constant(output, &type->fields.items[i].maximum);
    }
    output_line(output, "static const KeelPropertyDesc %s[] = {",
                table_name(output, "properties", type));
    for (size_t i = 0; i < constants.count; i++) {
        const Field *field = &type->fields.items[i];
        output_line(output, "    {");
        output_member(output, 2, "name", text_literal(field->name));
        output_member(output, 2, "type", optional_literal(field->type));
        output_member(output, 2, "offset",
                      text_format("offsetof(%s, %s)", type->c_type, field->name));
        output_member(output, 2, "size",
                      text_format("sizeof(((%s *)0)->%s)", type->c_type, field->name));
        output_member(output, 2, "flags", field->flags);
        write_initial(output, field, constants.items[i].initial);
        output_member(output, 2, "minimum", address_of(constants.items[i].minimum));
        output_member(output, 2, "maximum", address_of(constants.items[i].maximum));
        output_notes(output, 2, &field->notes);
        output_member(output, 2, "event", optional_literal(field->event));
        output_member(output, 2, "result", optional_literal(field->result));
        output_line(output, "    },");
    }
    output_line(output, "};\n");
}

static void write_inherited_defaults(Output *output, const Type *type) {
    Texts constants = {0};
    for (size_t i = 0; i < type->inherited_defaults.count; i++) {
        keel_array_add(&constants,
                       write_constant(output, &type->inherited_defaults.items[i].initial));
    }
    output_line(output, "static const KeelInheritedDefault %s[] = {",
                table_name(output, "inherited_defaults", type));
    for (size_t i = 0; i < constants.count; i++) {
        const Field *field = &type->inherited_defaults.items[i];
        output_line(output, "    {");
        output_member(output, 2, "property", text_literal(field->name));
        write_initial(output, field, constants.items[i]);
        output_line(output, "    },");
    }
    output_line(output, "};\n");
}

static void write_values(Output *output, const Type *type) {
    output_line(output, "static const KeelEnumValue %s[] = {", table_name(output, "values", type));
    for (size_t i = 0; i < type->values.count; i++) {
        const EnumValue *value = &type->values.items[i];
        output_line(output, "    {");
        output_member(output, 2, "name", text_literal(value->name));
        output_member(output, 2, "value", text_format("(int64_t)%s", value->name));
        output_notes(output, 2, &value->notes);
        output_line(output, "    },");
    }
    output_line(output, "};\n");
}

static void write_table_members(Output *output, const Type *type, const char *table,
                                const char *count_member, size_t count) {
    if (count > 0) {
        output_member(output, 2, table, table_name(output, table, type));
        output_member(output, 2, count_member, text_format("%zu", count));
    }
}

static void write_type(Output *output, const Type *type) {
    const char *flags = type->flags;
    if (type->foreign) {
        flags = flags ? text_format("KEEL_TYPE_FOREIGN | %s", flags) : "KEEL_TYPE_FOREIGN";
    }
    output_line(output, "    {");
    output_member(output, 2, "name", text_literal(type->name));
    output_member(output, 2, "kind",
                  type->kind == KEEL_KIND_ENUM    ? "KEEL_KIND_ENUM"
                  : type->kind == KEEL_KIND_CLASS ? "KEEL_KIND_CLASS"
                                                  : "KEEL_KIND_STRUCT");
    output_member(output, 2, "flags", flags);
    if (!type->tag) {
        output_member(output, 2, "size", text_format("sizeof(%s)", type->c_type));
        output_member(output, 2, "alignment", text_format("_Alignof(%s)", type->c_type));
    }
    output_member(output, 2, "parent", optional_literal(type->parent));
    write_table_members(output, type, "properties", "property_count", type->fields.count);
    write_table_members(output, type, "inherited_defaults", "inherited_default_count",
                        type->inherited_defaults.count);
    write_table_members(output, type, "values", "value_count", type->values.count);
    output_notes(output, 2, &type->notes);
    output_line(output, "    },");
}

void write_types(Output *output, const Model *model) {
    for (size_t i = 0; i < model->types.count; i++) {
        const Type *type = &model->types.items[i];
        if (type->fields.count > 0) {
            write_fields(output, type);
        }
        if (type->inherited_defaults.count > 0) {
            write_inherited_defaults(output, type);
        }
        if (type->values.count > 0) {
            write_values(output, type);
        }
    }
    output_line(output, "static const KeelTypeDesc keel_gen_types_%s[] = {", output->job->id);
    for (size_t i = 0; i < model->types.count; i++) {
        write_type(output, &model->types.items[i]);
    }
    output_line(output, "};\n");
}
