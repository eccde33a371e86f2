/// Finds and reads the plugins that a project needs.
#pragma once

#include "module/descriptor.h"

/// What a `plugin.json` says. The project owns the texts.
typedef struct Plugin {
    const char *name;
    const char *folder;
    KeelMentions depends;
} Plugin;

typedef KEEL_ARRAY(Plugin) Plugins;

/// The `listed` plugins and those that they need, dependencies first.
Plugins keel_plugins_read(ProjectReader *reader, const KeelMentions *listed);

void keel_plugins_free(Plugins *plugins);
