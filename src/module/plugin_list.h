/// Reads the `plugins` of a project, or the `depends` of a plugin.
#pragma once

#include "module/descriptor.h"

/// The project owns the texts.
typedef struct PluginList {
    KeelMentions enabled;
    KeelMentions requirements; ///< One for each of `enabled`; its name is null if any version does.
    KeelMentions disabled;
} PluginList;

/// Each entry is a name, or an object with `name`, `version` and, if `may_disable`, `enabled`.
PluginList keel_plugin_list_read(ProjectReader *reader, const KeelNode *descriptor, const char *key,
                                 bool may_disable);

void keel_plugin_list_free(PluginList *list);
