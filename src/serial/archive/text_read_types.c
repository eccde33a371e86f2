// Reads the types that a text describes.
#include "serial/archive/text.h"

static const char *read_name(KeelTextReader *reader, const KeelNode *node) {
    KeelString text;
    if (!keel_text_read_string(reader, node, &text)) {
        return NULL;
    }
    if (!keel_is_plain_text(text)) {
        keel_text_refuse(reader, KEEL_ERROR_INVALID, node,
                         "this must be UTF-8 with no control characters");
        return NULL;
    }
    return keel_archive_keep_text(reader->archive, text).chars;
}

const char *keel_text_need_name(KeelTextReader *reader, const KeelNode *record, const char *key) {
    const KeelNode *member = keel_text_need(reader, record, key);
    return member ? read_name(reader, member) : NULL;
}

static bool read_flags(KeelTextReader *reader, const KeelNode *node, uint32_t *flags) {
    static const char *const words[] = KEEL_TYPE_FLAG_WORDS;
    const char *text = node ? read_name(reader, node) : "";
    while (text && *(text += strspn(text, " "))) {
        size_t length = strcspn(text, " "), bit = 0;
        while (bit < KEEL_COUNT(words) &&
               (strncmp(words[bit], text, length) != 0 || words[bit][length])) {
            bit++;
        }
        if (bit == KEEL_COUNT(words)) {
            return keel_text_refuse(reader, KEEL_ERROR_NOT_FOUND, node,
                                    "\"%.*s\" is no flag of a type", (int)length, text);
        }
        *flags |= 1U << bit;
        text += length;
    }
    return text != NULL;
}

// The members of the record under `key`, which need not be there.
static bool open_members(KeelTextReader *reader, const KeelNode *record, const char *key,
                         KeelNode *members) {
    const KeelNode *node = keel_text_member(reader, record, key);
    *members = (KeelNode){0};
    return !node || keel_text_open(reader, node, KEEL_NODE_OBJECT, members);
}

static bool read_enum(KeelTextReader *reader, const KeelNode *record, KeelTypeDesc *desc) {
    const KeelNode *size_node = keel_text_need(reader, record, "size");
    int64_t size;
    KeelNode members;
    if (!size_node || !keel_text_read_integer(reader, size_node, KEEL_TYPE(uint8_t), &size) ||
        !open_members(reader, record, "values", &members)) {
        return false;
    }
    KeelStore *store = &reader->archive->store;
    KeelEnumValue *values = KEEL_STORE_NEW(store, KeelEnumValue, members.count);
    desc->size = desc->alignment = (size_t)size;
    desc->values = values;
    desc->value_count = members.count;
    bool ok = true;
    for (size_t i = 0; ok && i < members.count; i++) {
        values[i].name = keel_store_text(store, members.items[i].key);
        ok =
            keel_text_read_integer(reader, &members.items[i], KEEL_TYPE(int64_t), &values[i].value);
    }
    return ok;
}

static bool read_fields(KeelTextReader *reader, const KeelNode *record,
                        const KeelFieldNames *optional, KeelTypeDesc *desc) {
    KeelNode members;
    bool ok = open_members(reader, record, "fields", &members);
    KeelStore *store = &reader->archive->store;
    KeelPropertyDesc *fields = KEEL_STORE_NEW(store, KeelPropertyDesc, members.count);
    desc->properties = fields;
    desc->property_count = members.count;
    for (size_t i = 0; ok && i < members.count; i++) {
        fields[i].name = keel_store_text(store, members.items[i].key);
        fields[i].type = read_name(reader, &members.items[i]);
        ok = fields[i].type != NULL;
        if (optional->count > 0) {
            KeelString name = keel_string_format("%s.%s", desc->name, fields[i].name);
            fields[i].flags = keel_set_contains(optional, name) ? KEEL_PROPERTY_OPTIONAL : 0;
            keel_string_free(&name);
        }
    }
    return ok;
}

static bool read_type(KeelTextReader *reader, const KeelNode *record,
                      const KeelFieldNames *optional, KeelTypeDesc *desc) {
    desc->name = keel_text_need_name(reader, record, "name");
    const char *kind = desc->name ? keel_text_need_name(reader, record, "kind") : NULL;
    if (!kind || !read_flags(reader, keel_text_member(reader, record, "flags"), &desc->flags)) {
        return false;
    }
    if (strcmp(kind, "enum") == 0) {
        desc->kind = KEEL_KIND_ENUM;
        return read_enum(reader, record, desc);
    }
    desc->kind = strcmp(kind, "class") == 0 ? KEEL_KIND_CLASS : KEEL_KIND_STRUCT;
    if (desc->kind == KEEL_KIND_STRUCT && strcmp(kind, "struct") != 0) {
        return keel_text_refuse(reader, KEEL_ERROR_INVALID, record,
                                "a type's kind is struct, class or enum, not \"%s\"", kind);
    }
    const KeelNode *parent = keel_text_member(reader, record, "parent");
    if (parent && desc->kind == KEEL_KIND_CLASS) {
        desc->parent = read_name(reader, parent);
        if (!desc->parent) {
            return false;
        }
    }
    return read_fields(reader, record, optional, desc);
}

bool keel_text_read_types(KeelTextReader *reader, const KeelNode *list,
                          const KeelFieldNames *optional) {
    KeelNode types;
    bool ok = keel_text_open(reader, list, KEEL_NODE_ARRAY, &types);
    for (size_t i = 0; ok && i < types.count; i++) {
        KeelNode record;
        ok = keel_text_open(reader, &types.items[i], KEEL_NODE_OBJECT, &record) &&
             read_type(reader, &record, optional, keel_array_add_zeroed(&reader->archive->types));
    }
    return ok && (keel_archive_settle_types(reader->archive, reader->error) ||
                  keel_error_locate(reader->error, keel_node_place(list)));
}
