#include "plugin_offers.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/serial/json.h>

#include <string.h>

/// The plugin whose descriptor is being read.
typedef struct Offerer {
    const char *name, *folder;
    bool is_engines;
    PluginOffers *offers;
} Offerer;

/// Counts the members that are understood, so that any other is noticed.
typedef struct Entry {
    const KeelNode *node;
    uint32_t understood;
} Entry;

static const char *take_text(Entry *entry, const char *key) {
    const char *text = keel_node_string(keel_node_member(entry->node, key));
    entry->understood += text != NULL;
    return text;
}

static bool take_truth(Entry *entry, const char *key) {
    const KeelNode *member = keel_node_member(entry->node, key);
    bool is_bool = member && member->kind == KEEL_NODE_BOOL;
    entry->understood += is_bool;
    return is_bool && member->text[0] == 't';
}

static bool has_folder(const Offerer *offerer, const char *part, const char *name) {
    KeelString path = keel_string_format("%s/%s/%s", offerer->folder, part, name);
    bool found = keel_folder_exists(path.chars);
    keel_string_free(&path);
    return found;
}

static bool add_command(const Offerer *offerer, Entry *entry) {
    PluginCommand command = {.plugin = offerer->name};
    command.name = take_text(entry, "name");
    command.summary = take_text(entry, "summary");
    command.module = take_text(entry, "module");
    if (!command.name || !command.summary || !command.module ||
        entry->understood != entry->node->count) {
        return false;
    }
    command.is_prebuilt = offerer->is_engines && !has_folder(offerer, "source", command.module);
    keel_array_add(&offerer->offers->commands, command);
    return true;
}

static bool add_flag(const Offerer *offerer, Entry *entry) {
    PluginFlag flag = {.plugin = offerer->name};
    flag.name = take_text(entry, "name");
    flag.summary = take_text(entry, "summary");
    flag.sets = take_text(entry, "sets");
    flag.value_name = take_text(entry, "value");
    flag.implied = take_text(entry, "implied");
    flag.realtime = take_truth(entry, "realtime");
    if (!flag.name || strncmp(flag.name, "--", 2) != 0 || !flag.summary || !flag.sets ||
        (flag.implied && !flag.value_name) || entry->understood != entry->node->count) {
        return false;
    }
    // A package keeps the descriptor of a plugin whose code it leaves out.
    if (has_folder(offerer, "source", "") || has_folder(offerer, "scripts", "")) {
        keel_array_add(&offerer->offers->flags, flag);
    }
    return true;
}

static void add_each(const Offerer *offerer, const KeelNode *list,
                     bool (*add)(const Offerer *, Entry *), const char *shape) {
    bool is_array = list && list->kind == KEEL_NODE_ARRAY;
    for (uint32_t index = 0; list && index < (is_array ? list->count : 1); index++) {
        Entry entry = {.node = is_array ? &list->items[index] : list};
        if (!is_array || !add(offerer, &entry)) {
            KeelError error;
            keel_fail_at(&error, KEEL_ERROR_INVALID, keel_node_place(entry.node),
                         "\"%s\" must be an array of objects, each with the strings %s", list->key,
                         shape);
            keel_error_log(&error);
        }
    }
}

// A descriptor that cannot be parsed is left for the project that enables it to report.
static void read_descriptor(const Offerer *offerer) {
    KeelString path = keel_path_join(offerer->folder, "plugin.json");
    KeelDocument *document = keel_json_parse_file(path.chars, NULL);
    keel_string_free(&path);
    if (!document) {
        return;
    }
    keel_array_add(&offerer->offers->descriptors, document);
    const KeelNode *root = keel_document_root(document);
    add_each(offerer, keel_node_member(root, "commands"), add_command,
             "\"name\", \"summary\" and \"module\"");
    add_each(offerer, keel_node_member(root, "flags"), add_flag,
             "\"name\" (as in \"--fast\"), \"summary\" and \"sets\", and perhaps \"value\", "
             "\"implied\" and the truth \"realtime\"");
}

static void read_plugins_in(const char *home, bool is_engines, PluginOffers *offers) {
    size_t index = offers->names.count;
    keel_folder_list(home, &offers->names, NULL);
    for (; index < offers->names.count; index++) {
        const char *name = offers->names.items[index].chars;
        KeelString folder = keel_path_join(home, name);
        read_descriptor(&(Offerer){name, folder.chars, is_engines, offers});
        keel_string_free(&folder);
    }
}

PluginOffers plugin_offers_read(const char *project, const char *engine_plugins) {
    PluginOffers offers = {0};
    if (project) {
        KeelString own = keel_path_join(project, "plugins");
        read_plugins_in(own.chars, false, &offers);
        keel_string_free(&own);
    }
    if (engine_plugins) {
        read_plugins_in(engine_plugins, true, &offers);
    }
    return offers;
}

void plugin_offers_free(PluginOffers *offers) {
    for (size_t index = 0; index < offers->descriptors.count; index++) {
        keel_document_free(offers->descriptors.items[index]);
    }
    keel_array_free(&offers->descriptors);
    keel_array_free(&offers->commands);
    keel_array_free(&offers->flags);
    keel_strings_free(&offers->names);
}
