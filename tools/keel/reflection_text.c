#include "reflection.h"

#include <keel/serial/json.h>

#include <inttypes.h>

static void append_doc(KeelString *text, const char *indent, const KeelNotes *notes) {
    if (!notes->doc || !notes->doc[0]) {
        return;
    }
    KeelString doc = keel_string_borrow(notes->doc);
    KeelStrings lines = keel_string_split(&doc, "\n");
    for (size_t index = 0; index < lines.count; index++) {
        keel_string_append_format(text, "%s/// %s\n", indent,
                                  keel_string_chars(&lines.items[index]));
    }
    keel_strings_free(&lines);
}

/// Ends a line with the options, which it frees, and the metadata.
static void end_line(KeelString *text, MarkerOptions options, const KeelNotes *notes) {
    for (size_t index = 0; index < options.count; index++) {
        MarkerOption option = options.items[index];
        keel_string_append_format(text, ", %s", option.name);
        if (option.value) {
            keel_string_append_format(text, " = %s", option.value);
        }
    }
    for (const KeelMeta *meta = notes->meta; meta && meta->key; meta++) {
        keel_string_append_format(text, ", meta.%s = %s", meta->key, meta->value);
    }
    keel_string_append_char(text, '\n');
    keel_array_free(&options);
}

static void append_property(KeelString *text, const KeelType *type, const KeelProperty *property) {
    append_doc(text, "    ", &property->notes);
    keel_string_append_format(text, "    %s %s", property->type->name, property->name);
    PropertyValues values = reflection_property_values(type, property);
    for (size_t index = 0; index < KEEL_COUNT(values.items); index++) {
        if (values.items[index].value.data) {
            keel_string_append_format(text, ", %s = ", values.items[index].name);
            keel_json_append_value(text, values.items[index].value);
        }
    }
    end_line(text, reflection_property_options(property), &property->notes);
}

static void append_type(KeelString *text, const KeelType *type) {
    append_doc(text, "", &type->notes);
    keel_string_append_format(text, "%s %s", reflection_kind_name(type), type->name);
    if (type->parent) {
        keel_string_append_format(text, " : %s", type->parent->name);
    }
    keel_string_append_format(text, ", %zu bytes", type->size);
    end_line(text, reflection_type_options(type), &type->notes);
    for (size_t index = 0; index < type->property_count; index++) {
        append_property(text, type, &type->properties[index]);
    }
    for (size_t index = 0; index < type->value_count; index++) {
        const KeelEnumValue *value = &type->values[index];
        append_doc(text, "    ", &value->notes);
        keel_string_append_format(text, "    %s = %" PRId64 "\n", value->name, value->value);
    }
}

static void append_function(KeelString *text, const KeelFunction *function) {
    append_doc(text, "", &function->notes);
    keel_string_append_format(text, "%s %s(", reflection_role_name(function), function->full_name);
    Parameters parameters = reflection_parameters(function);
    for (size_t index = 0; index < parameters.count; index++) {
        Parameter parameter = parameters.items[index];
        keel_string_append_format(text, "%s%s%s %s%s", index > 0 ? ", " : "",
                                  parameter.passing == KEEL_BY_CONST_POINTER ? "const " : "",
                                  parameter.type, parameter.passing == KEEL_BY_VALUE ? "" : "*",
                                  parameter.name ? parameter.name : "");
    }
    keel_array_free(&parameters);
    keel_string_append_char(text, ')');
    if (function->result) {
        keel_string_append_format(text, " -> %s", function->result->name);
    }
    end_line(text, reflection_function_options(function), &function->notes);
}

KeelString reflection_text(const Reflection *reflection) {
    KeelString text = {0};
    for (size_t index = 0; index < reflection->types.count; index++) {
        keel_string_append(&text, index > 0 ? "\n" : "");
        append_type(&text, reflection->types.items[index]);
    }
    for (size_t index = 0; index < reflection->functions.count; index++) {
        keel_string_append(&text, index == 0 && text.length > 0 ? "\n" : "");
        append_function(&text, reflection->functions.items[index]);
    }
    return text;
}
