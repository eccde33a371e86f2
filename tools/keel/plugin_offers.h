/// What plugins offer the command, enabled or not: the `commands` and `flags` of their descriptors.
#pragma once

#include <keel/core/string.h>
#include <keel/serial/document.h>

/// A subcommand.
typedef struct PluginCommand {
    const char *plugin, *name, *summary, *module;
    bool is_prebuilt; ///< It comes with Keel; otherwise it is built with the project.
} PluginCommand;

/// A flag of a game's run, which enables its plugin and sets a class default.
typedef struct PluginFlag {
    const char *plugin, *name, *summary;
    const char *sets;       ///< `Type.field`.
    const char *value_name; ///< Null for a switch.
    const char *implied;    ///< If not null, the value may be left out, and is then this.
    bool realtime;
} PluginFlag;

/// It owns the texts of its commands and flags. Of two with one name, the first counts.
typedef struct PluginOffers {
    KEEL_ARRAY(PluginCommand) commands;
    KEEL_ARRAY(PluginFlag) flags;
    KEEL_ARRAY(KeelDocument *) descriptors;
    KeelStrings names;
} PluginOffers;

/// Reads those of the project's plugins, then those of the engine's. Either folder may be null. It
/// logs faulty entries.
PluginOffers plugin_offers_read(const char *project, const char *engine_plugins);

void plugin_offers_free(PluginOffers *offers);
