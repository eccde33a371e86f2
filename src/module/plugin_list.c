#include "module/plugin_list.h"

#include "module/version.h"

typedef struct Entry {
    KeelMention plugin, requirement;
    bool disabled;
} Entry;

static KeelMention read_requirement(ProjectReader *reader, const KeelNode *object) {
    KeelMention requirement = keel_descriptor_text(reader, object, "version");
    if (requirement.name && !keel_requirement_is_valid(requirement.name)) {
        keel_errors_add(&reader->errors, KEEL_ERROR_SYNTAX, requirement.place,
                        "\"%s\" is no version requirement; write one like \"1.2\", \"=1.2.3\" or "
                        "\">=1.2 <3\"",
                        requirement.name);
        requirement.name = NULL;
    }
    return requirement;
}

static Entry read_object(ProjectReader *reader, const KeelNode *object, bool may_disable) {
    const char *const keys[] = {"name", "version", may_disable ? "enabled" : NULL, NULL};
    keel_descriptor_check_keys(reader, object, "this entry", keys);
    if (!keel_node_member(object, "name")) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, keel_node_place(object),
                        "this entry names no plugin; give it a \"name\"");
    }
    Entry entry = {.plugin = keel_descriptor_text(reader, object, "name")};
    entry.requirement = read_requirement(reader, object);
    const KeelNode *enabled = keel_descriptor_member(reader, object, "enabled", KEEL_NODE_BOOL);
    entry.disabled = enabled && enabled->text[0] == 'f';
    return entry;
}

static Entry read_entry(ProjectReader *reader, const KeelNode *item, const char *key,
                        bool may_disable) {
    if (item->kind == KEEL_NODE_OBJECT) {
        return read_object(reader, item, may_disable);
    }
    if (item->kind == KEEL_NODE_STRING) {
        return (Entry){.plugin = keel_descriptor_mention(reader, item, key)};
    }
    keel_errors_add(&reader->errors, KEEL_ERROR_TYPE, keel_node_place(item),
                    "each of \"%s\" must be a string or an object, not %s", key,
                    keel_node_kind_name(item->kind));
    return (Entry){0};
}

PluginList keel_plugin_list_read(ProjectReader *reader, const KeelNode *descriptor, const char *key,
                                 bool may_disable) {
    PluginList list = {0};
    KeelMentions seen = {0};
    const KeelNode *array = keel_descriptor_member(reader, descriptor, key, KEEL_NODE_ARRAY);
    for (size_t index = 0; array && index < array->count; index++) {
        Entry entry = read_entry(reader, &array->items[index], key, may_disable);
        if (!keel_descriptor_add_name(reader, &seen, entry.plugin, key)) {
            continue;
        }
        if (entry.disabled) {
            keel_array_add(&list.disabled, entry.plugin);
        } else {
            keel_array_add(&list.enabled, entry.plugin);
            keel_array_add(&list.requirements, entry.requirement);
        }
    }
    keel_array_free(&seen);
    return list;
}

void keel_plugin_list_free(PluginList *list) {
    keel_array_free(&list->enabled);
    keel_array_free(&list->requirements);
    keel_array_free(&list->disabled);
}
