// A setting's value is JSON, except that a string needs no quotes.
#include "serial/lookup.h"
#include "serial/spelling.h"
#include "serial/value_path.h"

#include <keel/core/number.h>
#include <keel/object/object.h>
#include <keel/serial/json.h>

#include <string.h>

// Where a path has led.
typedef struct Target {
    KeelValueSlot slot;
    KeelValueSlot owner; // The struct that has it as a field. Its type is null for an element.
} Target;

static bool step_to_field(KeelReader *reader, Target *target, const char *name) {
    KeelValueSlot owner = target->slot;
    if (keel_slot_is_polymorphic(owner)) {
        // The default object keeps its own until the setting is known to be good.
        keel_clone_instanced(reader->outer, owner);
        owner = keel_polymorphic_content(owner);
    }
    if (!owner.type) {
        return keel_report(&reader->report, KEEL_ERROR_NOT_FOUND, (KeelPlace){0},
                           "\"%s\" is null, so it has no field \"%s\"; set it whole",
                           target->slot.property->name, name);
    }
    const KeelProperty *property = keel_lookup_field(reader, owner.type, name, (KeelPlace){0});
    if (property) {
        *target = (Target){keel_slot_of_field(property, owner.data), owner};
    }
    return property != NULL;
}

static bool step_to_element(KeelReader *reader, Target *target, size_t index) {
    size_t count = keel_slot_element_count(target->slot);
    if (index >= count) {
        return keel_report(&reader->report, KEEL_ERROR_RANGE, (KeelPlace){0},
                           "there is no element %zu in this %s, which has %zu", index,
                           target->slot.type->name, count);
    }
    *target = (Target){.slot = keel_slot_element_at(target->slot, index)};
    return true;
}

static bool follow(KeelReader *reader, Target *target, const char *path) {
    KeelPathStep step;
    while (keel_path_take_step(&path, &step)) {
        bool found = step.name[0] ? step_to_field(reader, target, step.name)
                                  : step_to_element(reader, target, step.index);
        if (!found) {
            return false;
        }
    }
    return !*path || keel_report(&reader->report, KEEL_ERROR_SYNTAX, (KeelPlace){0},
                                 "expected .field or [index], not \"%s\"", path);
}

static bool read_target(KeelReader *reader, const KeelNode *node, Target target) {
    if (target.owner.type && keel_has_base(target.slot.property)) {
        return keel_read_merged(reader, node, target.slot, &target.owner);
    }
    return keel_read_value(reader, node, target.slot);
}

// Whether JSON of this kind was meant as such. To a string, `12` and `[x]` are plain text.
static bool is_meant_as_json(KeelNodeKind kind, const KeelType *type) {
    if (keel_is_spelt_as_string(type)) {
        return kind == KEEL_NODE_STRING ||
               (kind == KEEL_NODE_OBJECT && type->kind == KEEL_KIND_TEXT) ||
               (kind == KEEL_NODE_NULL && type->kind == KEEL_KIND_GAMEPLAY_TAG);
    }
    bool is_id = type->kind == KEEL_KIND_OBJECT_POINTER &&
                 (kind == KEEL_NODE_NUMBER || kind == KEEL_NODE_BOOL);
    return !is_id;
}

static bool read_bare_text(KeelReader *reader, const char *text, Target target) {
    KeelNode node = {.kind = KEEL_NODE_STRING, .text = text, .count = (uint32_t)strlen(text)};
    double number;
    if (keel_type_is_number(target.slot.type) && keel_parse_double(text, node.count, &number)) {
        node.kind = KEEL_NODE_NUMBER; // Such as `.5`, which JSON does not allow.
    }
    return read_target(reader, &node, target);
}

static bool read_text(KeelReader *reader, const char *text, Target target) {
    KeelError error;
    KeelDocument *document = keel_json_parse(text, strlen(text), NULL, &error);
    bool ok;
    if (document && is_meant_as_json(keel_document_root(document)->kind, target.slot.type)) {
        ok = read_target(reader, keel_document_root(document), target);
    } else if (!document && !keel_is_spelt_as_string(target.slot.type) &&
               (*text == '{' || *text == '[')) {
        ok = keel_report_error(&reader->report, &error, (KeelPlace){0});
    } else {
        ok = read_bare_text(reader, text, target);
    }
    keel_document_free(document);
    return ok;
}

bool keel_read_setting(KeelReader *reader, KeelValueSlot slot, const char *path, const char *text) {
    Target target = {.slot = slot};
    KeelErrors *errors = &reader->report.errors;
    size_t first_error = errors->count;
    bool ok = follow(reader, &target, path) && read_text(reader, text, target);
    // A line and column in no file would only confuse.
    for (size_t i = first_error; i < errors->count; i++) {
        if (!errors->items[i].file[0]) {
            errors->items[i].line = errors->items[i].column = 0;
        }
    }
    return ok;
}
