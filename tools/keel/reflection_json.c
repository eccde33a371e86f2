#include "reflection.h"

#include <keel/serial/json.h>

#include <string.h>

/// Leaves out a member whose text is null.
static void write_text(KeelJsonWriter *writer, const char *key, const char *text) {
    if (text) {
        keel_json_write_key(writer, key);
        keel_json_write_string(writer, text);
    }
}

static void write_number(KeelJsonWriter *writer, const char *key, int64_t number) {
    keel_json_write_key(writer, key);
    keel_json_write_integer(writer, number);
}

static void begin_list(KeelJsonWriter *writer, const char *key) {
    keel_json_write_key(writer, key);
    keel_json_begin_array(writer);
}

static void write_notes(KeelJsonWriter *writer, const KeelNotes *notes) {
    write_text(writer, "doc", notes->doc);
    if (notes->place.file) {
        write_text(writer, "file", notes->place.file);
        write_number(writer, "line", notes->place.line);
    }
    if (notes->meta) {
        keel_json_write_key(writer, "meta");
        keel_json_begin_object(writer);
        for (const KeelMeta *meta = notes->meta; meta->key; meta++) {
            write_text(writer, meta->key, meta->value);
        }
        keel_json_end(writer);
    }
}

/// An option without a value becomes `true`, and any other the array of its values. Frees them.
static void write_options(KeelJsonWriter *writer, MarkerOptions options) {
    keel_json_write_key(writer, "options");
    keel_json_begin_object(writer);
    for (size_t index = 0; index < options.count;) {
        const char *name = options.items[index].name;
        if (!options.items[index].value) {
            keel_json_write_key(writer, name);
            keel_json_write_bool(writer, true);
            index++;
            continue;
        }
        begin_list(writer, name);
        for (; index < options.count && strcmp(options.items[index].name, name) == 0; index++) {
            keel_json_write_string(writer, options.items[index].value);
        }
        keel_json_end(writer);
    }
    keel_json_end(writer);
    keel_array_free(&options);
}

static void write_property(KeelJsonWriter *writer, const KeelType *type,
                           const KeelProperty *property) {
    keel_json_begin_object(writer);
    write_text(writer, "name", property->name);
    write_text(writer, "type", property->type->name);
    write_number(writer, "offset", (int64_t)property->offset);
    PropertyValues values = reflection_property_values(type, property);
    for (size_t index = 0; index < KEEL_COUNT(values.items); index++) {
        if (values.items[index].value.data) {
            keel_json_write_key(writer, values.items[index].name);
            keel_json_write_value(writer, values.items[index].value);
        }
    }
    write_options(writer, reflection_property_options(property));
    write_notes(writer, &property->notes);
    keel_json_end(writer);
}

static void write_enum_value(KeelJsonWriter *writer, const KeelEnumValue *value) {
    keel_json_begin_object(writer);
    write_text(writer, "name", value->name);
    write_number(writer, "value", value->value);
    write_notes(writer, &value->notes);
    keel_json_end(writer);
}

static void write_type(KeelJsonWriter *writer, const KeelType *type) {
    keel_json_begin_object(writer);
    write_text(writer, "name", type->name);
    write_text(writer, "kind", reflection_kind_name(type));
    write_text(writer, "module", type->registration ? type->registration->name : NULL);
    write_text(writer, "parent", type->parent ? type->parent->name : NULL);
    write_number(writer, "size", (int64_t)type->size);
    write_number(writer, "alignment", (int64_t)type->alignment);
    write_options(writer, reflection_type_options(type));
    write_notes(writer, &type->notes);
    begin_list(writer, type->kind == KEEL_KIND_ENUM ? "values" : "properties");
    for (size_t index = 0; index < type->value_count; index++) {
        write_enum_value(writer, &type->values[index]);
    }
    for (size_t index = 0; index < type->property_count; index++) {
        write_property(writer, type, &type->properties[index]);
    }
    keel_json_end(writer);
    keel_json_end(writer);
}

static void write_parameter(KeelJsonWriter *writer, Parameter parameter) {
    static const char *const passings[] = {
        [KEEL_BY_VALUE] = "value",
        [KEEL_BY_POINTER] = "pointer",
        [KEEL_BY_CONST_POINTER] = "const_pointer",
    };
    keel_json_begin_object(writer);
    write_text(writer, "name", parameter.name);
    write_text(writer, "type", parameter.type);
    write_text(writer, "passing", passings[parameter.passing]);
    keel_json_end(writer);
}

static void write_function(KeelJsonWriter *writer, const KeelFunction *function) {
    keel_json_begin_object(writer);
    write_text(writer, "name", function->name);
    write_text(writer, "role", reflection_role_name(function));
    write_text(writer, "module", function->registration->name);
    write_text(writer, "result", function->result ? function->result->name : NULL);
    write_options(writer, reflection_function_options(function));
    write_notes(writer, &function->notes);
    begin_list(writer, "parameters");
    Parameters parameters = reflection_parameters(function);
    for (size_t index = 0; index < parameters.count; index++) {
        write_parameter(writer, parameters.items[index]);
    }
    keel_array_free(&parameters);
    keel_json_end(writer);
    keel_json_end(writer);
}

KeelString reflection_json(const Reflection *reflection) {
    KeelJsonWriter writer = {.indented = true};
    keel_json_begin_object(&writer);
    begin_list(&writer, "types");
    for (size_t index = 0; index < reflection->types.count; index++) {
        write_type(&writer, reflection->types.items[index]);
    }
    keel_json_end(&writer);
    begin_list(&writer, "functions");
    for (size_t index = 0; index < reflection->functions.count; index++) {
        write_function(&writer, reflection->functions.items[index]);
    }
    keel_json_end(&writer);
    keel_json_end(&writer);
    keel_string_append_char(&writer.text, '\n');
    return writer.text;
}
