#include "module/plugin_descriptor.h"

#include "module/dependency_order.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/core/suggest.h>

#include <string.h>

static bool has_plugin(const Plugins *plugins, const char *name) {
    for (size_t index = 0; index < plugins->count; index++) {
        if (strcmp(plugins->items[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/// Going by the listings, a name such as "../x" finds nothing and case matters on every system.
static const char *find_folder(ProjectReader *reader, KeelMention wanted) {
    const char *own = keel_descriptor_keep(reader, keel_path_join(reader->folder, "plugins"));
    const char *homes[] = {own, reader->engine_plugins, NULL};
    const char *found = NULL;
    KeelStrings names = {0};
    KeelSuggestion suggestion = {.wanted = wanted.name};
    for (const char **home = homes; *home && !found; home++) {
        size_t index = names.count;
        keel_folder_list(*home, &names, NULL);
        for (; index < names.count && !found; index++) {
            keel_suggestion_consider(&suggestion, names.items[index].chars);
            if (strcmp(names.items[index].chars, wanted.name) == 0) {
                found = keel_descriptor_keep(reader, keel_path_join(*home, wanted.name));
            }
        }
    }
    if (!found) {
        keel_errors_add(&reader->errors, KEEL_ERROR_NOT_FOUND, wanted.place,
                        "there is no plugin \"%s\" in %s%s%s%s", wanted.name, own,
                        homes[1] ? " or " : "", homes[1] ? homes[1] : "",
                        keel_suggestion_text(&suggestion));
    }
    keel_strings_free(&names);
    return found;
}

static void add_plugins(ProjectReader *reader, KeelMentions wanted, Plugins *plugins) {
    static const char *const keys[] = {"version", "depends", NULL};
    for (size_t index = 0; index < wanted.count; index++) {
        Plugin plugin = {.name = wanted.items[index].name};
        if (has_plugin(plugins, plugin.name)) {
            continue;
        }
        plugin.folder = find_folder(reader, wanted.items[index]);
        if (plugin.folder) {
            const KeelNode *root = keel_descriptor_open(reader, plugin.folder, "plugin.json", keys);
            keel_descriptor_text(reader, root, "version");
            plugin.depends = keel_descriptor_names(reader, root, "depends");
            keel_array_add(plugins, plugin);
        }
    }
}

static void sort_plugins(ProjectReader *reader, Plugins *plugins) {
    Dependants dependants = {0};
    for (size_t index = 0; index < plugins->count; index++) {
        const Plugin *plugin = &plugins->items[index];
        keel_array_add(&dependants, (Dependant){plugin->name, &plugin->depends});
    }
    DependencyOrder order = keel_dependency_order(&dependants, "plugins", &reader->errors);
    Plugins sorted = {0};
    for (size_t index = 0; index < order.count; index++) {
        keel_array_add(&sorted, keel_array_at(plugins, order.items[index]));
    }
    keel_array_free(plugins);
    *plugins = sorted;
    keel_array_free(&order);
    keel_array_free(&dependants);
}

Plugins keel_plugins_read(ProjectReader *reader, const KeelMentions *listed) {
    Plugins plugins = {0};
    add_plugins(reader, *listed, &plugins);
    for (size_t index = 0; index < plugins.count; index++) {
        add_plugins(reader, plugins.items[index].depends, &plugins);
    }
    sort_plugins(reader, &plugins);
    return plugins;
}

void keel_plugins_free(Plugins *plugins) {
    for (size_t index = 0; index < plugins->count; index++) {
        keel_array_free(&plugins->items[index].depends);
    }
    keel_array_free(plugins);
}
