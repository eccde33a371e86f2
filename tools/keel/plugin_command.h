/// The subcommands that plugins declare in their `plugin.json`.
#pragma once

#include <keel/core/string.h>

/// One entry of a plugin's `commands`.
typedef struct PluginCommand {
    KeelString name, summary, module;
    bool is_prebuilt; ///< It comes with Keel; otherwise it is built with the project.
} PluginCommand;

typedef KEEL_ARRAY(PluginCommand) PluginCommands;

/// Those of the project among `arguments` or in the working folder, then those of the engine's
/// plugins. It logs faulty entries.
PluginCommands plugin_commands_find(const char *const *arguments);

void plugin_commands_free(PluginCommands *commands);

/// Performs the command with `arguments`, which end with null, and gives its exit code.
int plugin_command_perform(const PluginCommand *command, const char *const *arguments);
