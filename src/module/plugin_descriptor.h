/// Finds and reads the plugins that a project needs.
#pragma once

#include "module/plugin_list.h"

/// What a `plugin.json` says. The project owns the texts.
typedef struct Plugin {
    const char *name;
    const char *folder;
    KeelMention version; ///< Without one, its name is null and its place the descriptor's.
    PluginList depends;
} Plugin;

typedef KEEL_ARRAY(Plugin) Plugins;

/// The `listed` plugins and those that they need, dependencies first.
Plugins keel_plugins_read(ProjectReader *reader, const PluginList *listed);

void keel_plugins_free(Plugins *plugins);
