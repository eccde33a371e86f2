#include "values/edit.h"

#include "values/spell.h"

#include <keel/core/number.h>
#include <keel/core/suggest.h>
#include <keel/reflect/property.h>

#include <string.h>

static const char *const OPERATION_NAMES[] = {
    [OPERATION_SET] = "set",   [OPERATION_INSERT] = "insert", [OPERATION_REMOVE] = "remove",
    [OPERATION_MOVE] = "move", [OPERATION_RESET] = "reset",
};

static bool read_index(const KeelNode *node, size_t *index) {
    uint64_t number = 0;
    bool ok = node && node->kind == KEEL_NODE_NUMBER &&
              keel_parse_uint64(node->text, node->count, &number);
    *index = (size_t)number;
    return ok;
}

bool path_read(Request *request, const KeelNode *node, Path *path) {
    bool ok = node && node->kind == KEEL_NODE_ARRAY && node->count < KEEL_MAX_NESTING;
    for (uint32_t i = 0; ok && i < node->count; i++) {
        PathStep step = {.name = keel_node_string(&node->items[i])};
        ok = step.name || read_index(&node->items[i], &step.index);
        keel_array_add(path, step);
    }
    return ok || refuse(request, STATUS_MALFORMED,
                        "a path must be an array of fewer than %d field names and indices",
                        KEEL_MAX_NESTING);
}

void path_write(KeelJsonWriter *out, const Path *path) {
    keel_json_begin_array(out);
    for (size_t i = 0; i < path->count; i++) {
        if (path->items[i].name) {
            keel_json_write_string(out, path->items[i].name);
        } else {
            keel_json_write_integer(out, (int64_t)path->items[i].index);
        }
    }
    keel_json_end(out);
}

static void refuse_unknown_field(Request *request, const KeelType *type, const char *name) {
    KeelSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < type->property_count; i++) {
        if (!(type->properties[i].flags & KEEL_PROPERTY_HIDDEN)) {
            keel_suggestion_consider(&suggestion, type->properties[i].name);
        }
    }
    refuse(request, STATUS_NOT_FOUND, "%s has no field \"%s\"%s", type->name, name,
           keel_suggestion_text(&suggestion));
}

const KeelProperty *path_find_field(Request *request, const KeelType *type, const char *name,
                                    Access access) {
    const KeelProperty *property = keel_type_find_property(type, name);
    if (!property || (access != ACCESS_RESTORE && (property->flags & KEEL_PROPERTY_HIDDEN))) {
        refuse_unknown_field(request, type, name);
        return NULL;
    }
    if (access == ACCESS_WRITE && (property->flags & KEEL_PROPERTY_READONLY)) {
        refuse(request, STATUS_FORBIDDEN, "%s.%s is readonly", type->name, name);
        return NULL;
    }
    return property;
}

static bool check_index(Request *request, Slot list, size_t index, size_t room) {
    if (!slot_has_elements(list)) {
        return refuse(request, STATUS_NOT_FOUND, "a %s has no elements", list.type->name);
    }
    return index < slot_count(list) + room ||
           refuse(request, STATUS_NOT_FOUND, "the index %zu is past the end of a list of %zu",
                  index, slot_count(list));
}

bool path_descend(Request *request, Slot *slot, PathStep step, Access access) {
    if (!step.name) {
        if (!check_index(request, *slot, step.index, 0)) {
            return false;
        }
        *slot = slot_element(*slot, step.index);
        return true;
    }
    Slot opened = slot_has_fields(*slot) ? slot_open(*slot) : (Slot){0};
    if (!opened.type) {
        return refuse(request, STATUS_NOT_FOUND, "this %s holds no field \"%s\"", slot->type->name,
                      step.name);
    }
    const KeelProperty *property = path_find_field(request, opened.type, step.name, access);
    if (property) {
        *slot = slot_field(opened, property);
    }
    return property;
}

bool edit_is_for_list(const Edit *edit) {
    return edit->operation != OPERATION_SET && edit->operation != OPERATION_RESET;
}

bool edit_check_list(Request *request, const Edit *edit, Slot list) {
    const char *name = OPERATION_NAMES[edit->operation];
    PathStep last = keel_array_last(&edit->path);
    if (last.name) {
        return refuse(request, STATUS_MALFORMED, "the path of \"%s\" must end with an index", name);
    }
    if (!check_index(request, list, last.index, edit->operation == OPERATION_INSERT)) {
        return false;
    }
    bool moves = edit->operation == OPERATION_MOVE;
    if (list.is_pair || list.type->kind == KEEL_KIND_FIXED_ARRAY ||
        (moves && list.type->kind != KEEL_KIND_ARRAY)) {
        return refuse(request, STATUS_UNFIT, "\"%s\" does not work on a %s", name,
                      list.is_pair ? "pair" : list.type->name);
    }
    return !moves || check_index(request, list, edit->to, 0);
}

static bool check_members(Request *request, const KeelNode *node, Edit *edit) {
    if (edit->operation == OPERATION_SET && !edit->value) {
        return refuse(request, STATUS_MALFORMED, "\"set\" needs a \"value\"");
    }
    if (edit->operation == OPERATION_MOVE && !read_index(keel_node_member(node, "to"), &edit->to)) {
        return refuse(request, STATUS_MALFORMED, "\"move\" needs \"to\", an index");
    }
    return edit->path.count > 0 || edit->operation == OPERATION_SET ||
           refuse(request, STATUS_MALFORMED, "only \"set\" takes an empty path");
}

bool edit_read(Request *request, const KeelNode *node, Edit *edit) {
    *edit = (Edit){.value = keel_node_member(node, "value")};
    const char *name = keel_node_string(keel_node_member(node, "op"));
    size_t found = 0;
    while (name && found < KEEL_COUNT(OPERATION_NAMES) &&
           strcmp(name, OPERATION_NAMES[found]) != 0) {
        found++;
    }
    if (!name || found == KEEL_COUNT(OPERATION_NAMES)) {
        return refuse(request, STATUS_MALFORMED,
                      "an edit needs an \"op\": set, insert, remove, move or reset");
    }
    edit->operation = (Operation)found;
    bool ok = path_read(request, keel_node_member(node, "path"), &edit->path) &&
              check_members(request, node, edit);
    if (!ok) {
        keel_array_free(&edit->path);
    }
    return ok;
}

const KeelNode *edit_list(Request *request) {
    const KeelNode *edits = keel_node_member(request->body, "edits");
    if (!edits || edits->kind != KEEL_NODE_ARRAY || edits->count == 0) {
        refuse(request, STATUS_MALFORMED, "the request needs \"edits\", an array of one or more");
        return NULL;
    }
    return edits;
}

KeelString edit_label(const KeelNode *edits) {
    const KeelNode *path = keel_node_member(&edits->items[0], "path");
    const char *field = "value";
    for (uint32_t i = 0; i < path->count; i++) {
        field = path->items[i].kind == KEEL_NODE_STRING ? path->items[i].text : field;
    }
    return keel_string_format("%s %s", keel_node_member(&edits->items[0], "op")->text, field);
}

KeelDocument *edit_default_value(Slot element) {
    const KeelProperty *property = element.property;
    if (property && keel_type_is_number(element.type) &&
        !keel_property_check_bounds(property, (KeelValue){element.type, element.data}, NULL)) {
        element.data = (void *)(property->minimum ? property->minimum : property->maximum);
    }
    return spell_to_document((Spelling){.is_sparse = true}, element);
}
