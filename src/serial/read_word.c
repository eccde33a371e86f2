// Reads what is written as a word or a string.
#include "serial/lookup.h"

bool keel_read_bool(KeelReader *reader, const KeelNode *node, bool *value) {
    if (node->kind != KEEL_NODE_BOOL) {
        return keel_report_mismatch(&reader->report, node, "true or false");
    }
    *value = node->text[0] == 't';
    return true;
}

bool keel_read_string(KeelReader *reader, const KeelNode *node, KeelString *string) {
    if (node->kind != KEEL_NODE_STRING) {
        return keel_report_mismatch(&reader->report, node, "a string");
    }
    keel_string_free(string);
    *string = keel_string_from(node->text, node->count);
    return true;
}

bool keel_read_name(KeelReader *reader, const KeelNode *node, KeelName *name) {
    if (node->kind != KEEL_NODE_STRING) {
        return keel_report_mismatch(&reader->report, node, "a string");
    }
    KeelError error;
    return keel_name_parse(node->text, node->count, name, &error) ||
           keel_report_error(&reader->report, &error, keel_node_place(node));
}

bool keel_read_tag(KeelReader *reader, const KeelNode *node, KeelGameplayTag *tag) {
    if (node->kind == KEEL_NODE_NULL) {
        *tag = (KeelGameplayTag){0};
        return true;
    }
    const char *text = keel_node_string(node);
    if (!text) {
        return keel_report_mismatch(&reader->report, node, "a tag such as \"Status.Burning\"");
    }
    tag->name = keel_name_find_from(text, node->count);
    if (keel_gameplay_tag_is_valid(*tag) || keel_set_contains(&reader->new_tags, tag->name)) {
        return true;
    }
    KeelError error;
    if (!keel_gameplay_tag_check(text, &error)) {
        return keel_report_error(&reader->report, &error, keel_node_place(node));
    }
    tag->name = keel_name_from(text, node->count);
    keel_set_add(&reader->new_tags, tag->name);
    return true;
}

static bool add_named_value(KeelReader *reader, const KeelNode *node, const KeelType *type,
                            int64_t *bits) {
    const char *name = keel_node_string(node);
    if (!name) {
        KeelString expected = keel_string_format("the name of a value of %s", type->name);
        keel_report_mismatch(&reader->report, node, expected.chars);
        keel_string_free(&expected);
        return false;
    }
    const KeelEnumValue *value = keel_lookup_enum_value(reader, type, name, keel_node_place(node));
    *bits |= value ? value->value : 0;
    return value != NULL;
}

bool keel_read_enum(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    bool is_list = (slot.type->flags & KEEL_TYPE_FLAG_ENUM) && node->kind == KEEL_NODE_ARRAY;
    const KeelNode *names = is_list ? node->items : node;
    int64_t bits = 0;
    bool ok = true;
    for (uint32_t i = 0; i < (is_list ? node->count : 1); i++) {
        ok &= add_named_value(reader, &names[i], slot.type, &bits);
    }
    if (ok && !keel_value_write_integer(slot.type, slot.data, bits)) {
        return keel_report(&reader->report, KEEL_ERROR_RANGE, keel_node_place(node),
                           "this value does not fit %s", slot.type->name);
    }
    return ok;
}
