/// Performs the subcommands that plugins declare in their `plugin.json`.
#pragma once

#include "plugin_offers.h"

/// What the engine's plugins offer, and those of the project among `arguments` or in the working
/// folder.
PluginOffers plugin_offers_for(const char *const *arguments);

/// Performs the command with `arguments`, which end with null, and gives its exit code.
int plugin_command_perform(const PluginCommand *command, const char *const *arguments);
