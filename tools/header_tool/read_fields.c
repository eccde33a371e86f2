#include "option_rules.h"
#include "reader.h"
#include "report.h"

#include <keel/core/suggest.h>

#include <string.h>

static ConstantForm number_form(const char *number) {
    return strstr(number, "int") ? CONSTANT_INTEGER : CONSTANT_REAL;
}

static Constant read_default(const Option *option, const KnownType *owner, const char *field,
                             ReflectedType type) {
    Constant constant = {option, CONSTANT_INITIALIZER,
                         text_format("KEEL_TYPEOF(((%s *)0)->%s)", owner->c_type, field)};
    if (!option) {
        return constant;
    }
    if (type.kind >= KEEL_KIND_INT8 && type.kind <= KEEL_KIND_DOUBLE) {
        constant.form = number_form(type.number);
    } else if (type.kind == KEEL_KIND_BOOL || type.kind == KEEL_KIND_ENUM) {
        constant.form = CONSTANT_INTEGER;
    } else if (type.kind >= KEEL_KIND_STRING && type.kind <= KEEL_KIND_GAMEPLAY_TAG) {
        constant.form = CONSTANT_TEXT;
    } else if (type.kind != KEEL_KIND_STRUCT && type.kind != KEEL_KIND_FIXED_ARRAY) {
        report_error(option->place,
                     "field '%s' has the type %s, which always starts empty; remove the default "
                     "and set it in content or in code",
                     field, type.name);
    }
    if (option->quoted && constant.form != CONSTANT_TEXT && type.kind != KEEL_KIND_FIXED_ARRAY) {
        report_error(option->value_place,
                     "the default of field '%s' is a string, but its type is %s; remove the quotes",
                     field, type.name);
    }
    return constant;
}

static Constant read_bound(const Option *option, const char *field, ReflectedType type) {
    if (option && !type.number) {
        report_error(option->place,
                     "'%s' needs a number or an array of numbers, but field '%s' has the type %s; "
                     "remove it",
                     option->key, field, type.name);
    }
    return type.number ? (Constant){option, number_form(type.number), type.number} : (Constant){0};
}

/// Even an ignored field needs a name, an offset and a size, so that a reload can keep it.
static bool check_addressable(CXCursor member, const char *name, const KnownType *owner) {
    KeelPlace place = cursor_place(member);
    if (clang_Cursor_isBitField(member)) {
        return report_error(place,
                            "field '%s' of '%s' is a bit-field; use a whole integer, or gather "
                            "the bits in a struct and mark that field KEEL_PROPERTY(ignore)",
                            name, owner->name);
    }
    if (!text_is_identifier(name)) {
        return report_error(place,
                            "a member of '%s' has no name; give it one, and mark it "
                            "KEEL_PROPERTY(ignore) if it is a union",
                            owner->name);
    }
    if (clang_getCanonicalType(clang_getCursorType(member)).kind == CXType_IncompleteArray) {
        return report_error(place, "field '%s' of '%s' has no fixed size; use a KEEL_ARRAY", name,
                            owner->name);
    }
    return true;
}

static void check_ignored(const Marker *marker, const char *name) {
    for (size_t i = 0; marker && i < marker->options.count; i++) {
        const Option *option = &marker->options.items[i];
        if (!text_equal(option->key, "ignore") && !text_equal(option->key, "was") &&
            !text_starts_with(option->key, "meta.")) {
            report_error(option->place, "'%s' has no effect on the ignored field '%s'; remove it",
                         option->key, name);
        }
    }
}

static void read_field_options(Field *field, const KnownType *owner, ReflectedType type) {
    const Marker *marker = field->notes.marker;
    field->type = type.name;
    field->event = type.event;
    field->result = type.result;
    field->flags = options_flags(marker, MARKED_FIELD);
    field->initial = read_default(marker_option(marker, "default"), owner, field->name, type);
    field->minimum = read_bound(marker_option(marker, "min"), field->name, type);
    field->maximum = read_bound(marker_option(marker, "max"), field->name, type);
    const Option *instanced = marker_option(marker, "instanced");
    if (instanced && !type.points_to_objects) {
        report_error(instanced->place,
                     "'instanced' needs object pointers, but field '%s' has the type %s; remove it",
                     field->name, type.name);
    }
}

static void read_field(Reader *reader, const KnownType *owner, CXCursor member, Type *type) {
    const Marker *marker = markers_claim_property(&reader->markers, reader->source, member);
    Field field = {.name = cursor_name(member), .notes = read_notes(reader, member, marker)};
    if (!options_check(marker, MARKED_FIELD) || !check_addressable(member, field.name, owner)) {
        return;
    }
    const Option *was = marker_option(marker, "was");
    if (was && type->fields.count > 0 && keel_array_last(&type->fields).notes.marker == marker) {
        report_error(was->place, "'was' would apply to both '%s' and '%s'; declare them apart",
                     keel_array_last(&type->fields).name, field.name);
    }
    Texts ignored_by_name = marker_values(owner->marker, "ignore");
    if (marker_option(marker, "ignore") || texts_contain(&ignored_by_name, field.name)) {
        check_ignored(marker, field.name);
        keel_array_add(&type->fields, field);
        return;
    }
    ReflectedType reflected = reflect_type(reader, clang_getCursorType(member));
    if (!reflected.name) {
        report_error(type->foreign ? owner->marker->place : field.notes.place,
                     "field '%s' of '%s' cannot be reflected: %s; to leave it out, %s", field.name,
                     owner->name, reflected.why_not,
                     type->foreign ? text_format("add 'ignore = %s'", field.name)
                                   : "mark it KEEL_PROPERTY(ignore)");
        return;
    }
    read_field_options(&field, owner, reflected);
    keel_array_add(&type->fields, field);
}

typedef struct FoundField {
    const KnownType *owner; ///< Null if there is no such field.
    CXCursor member;
    KeelSuggestion suggestion;
} FoundField;

/// Looks in `type`, which may be null, and in its ancestors. Ignored fields of classes do not
/// count.
static FoundField find_field(Reader *reader, const KnownType *type, const char *name) {
    FoundField found = {.suggestion.wanted = name};
    for (; type; type = known_type_parent(reader, type)) {
        Cursors members = cursor_members(type->declaration);
        for (size_t i = type->kind == KEEL_KIND_CLASS; i < members.count; i++) {
            CXCursor member = members.items[i];
            if (marker_option(markers_claim_property(&reader->markers, reader->source, member),
                              "ignore")) {
                continue;
            }
            if (text_equal(cursor_name(member), name)) {
                return (FoundField){.owner = type, .member = member};
            }
            keel_suggestion_consider(&found.suggestion, cursor_name(member));
        }
    }
    return found;
}

static void read_inherited_default(Reader *reader, const KnownType *known, const Option *option,
                                   Type *type) {
    const char *name = option->key + strlen("default.");
    FoundField found = find_field(reader, known_type_parent(reader, known), name);
    if (!found.owner) {
        report_error(option->place, "'%s' inherits no field '%s'%s", known->name, name,
                     found.suggestion.best ? keel_suggestion_text(&found.suggestion)
                                           : "; for its own, use KEEL_PROPERTY(default = ...)");
        return;
    }
    ReflectedType reflected = reflect_type(reader, clang_getCursorType(found.member));
    if (reflected.name) {
        Field field = {.name = name, .initial = read_default(option, found.owner, name, reflected)};
        keel_array_add(&type->inherited_defaults, field);
    }
}

static void read_options_about_fields(Reader *reader, const KnownType *known, Type *type) {
    for (size_t i = 0; i < known->marker->options.count; i++) {
        const Option *option = &known->marker->options.items[i];
        if (text_starts_with(option->key, "default.")) {
            read_inherited_default(reader, known, option, type);
        } else if (text_equal(option->key, "ignore")) {
            FoundField found = find_field(reader, known, option->value);
            if (!found.owner) {
                report_error(option->value_place, "'%s' has no field '%s'%s", known->name,
                             option->value, keel_suggestion_text(&found.suggestion));
            }
        }
    }
}

static void check_not_inherited(Reader *reader, const KnownType *known, const Field *field) {
    FoundField found = find_field(reader, known_type_parent(reader, known), field->name);
    if (found.owner && field->type) {
        report_error(field->notes.place, "'%s' already inherits a field '%s' from '%s'; rename one",
                     known->name, field->name, found.owner->name);
        report_note(cursor_place(found.member), "the other is here");
    }
}

void read_fields(Reader *reader, const KnownType *known, Type *type) {
    Cursors members = cursor_members(known->declaration);
    for (size_t i = type->parent != NULL; i < members.count; i++) {
        read_field(reader, known, members.items[i], type);
    }
    for (size_t i = 0; i < type->fields.count; i++) {
        check_not_inherited(reader, known, &type->fields.items[i]);
    }
    read_options_about_fields(reader, known, type);
}
