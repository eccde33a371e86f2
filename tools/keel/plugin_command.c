#include "plugin_command.h"

#include "build.h"
#include "exit_code.h"
#include "installation.h"

#include <keel/core/platform/library.h>
#include <keel/core/platform/path.h>
#include <keel/module/command.h>
#include <keel/serial/json.h>

#include <string.h>

static void add_command(const KeelNode *entry, bool is_prebuilt, PluginCommands *commands) {
    const char *name = keel_node_string(keel_node_member(entry, "name"));
    const char *summary = keel_node_string(keel_node_member(entry, "summary"));
    const char *module = keel_node_string(keel_node_member(entry, "module"));
    if (name && summary && module && entry->count == 3) {
        keel_array_add(commands, (PluginCommand){keel_string(name), keel_string(summary),
                                                 keel_string(module), is_prebuilt});
        return;
    }
    KeelError error;
    keel_fail_at(&error, KEEL_ERROR_INVALID, keel_node_place(entry),
                 "\"commands\" must be an array of objects, each with the strings \"name\", "
                 "\"summary\" and \"module\"");
    keel_error_log(&error);
}

// A descriptor that cannot be parsed is left for the project that enables it to report.
static void add_commands_in(const char *folder, bool is_prebuilt, PluginCommands *commands) {
    KeelStrings plugins = {0};
    keel_folder_list(folder, &plugins, NULL);
    for (size_t index = 0; index < plugins.count; index++) {
        KeelString path =
            keel_string_format("%s/%s/plugin.json", folder, plugins.items[index].chars);
        KeelDocument *document = keel_json_parse_file(path.chars, NULL);
        const KeelNode *list =
            document ? keel_node_member(keel_document_root(document), "commands") : NULL;
        bool is_array = list && list->kind == KEEL_NODE_ARRAY;
        for (uint32_t entry = 0; list && entry < (is_array ? list->count : 1); entry++) {
            add_command(is_array ? &list->items[entry] : list, is_prebuilt, commands);
        }
        keel_document_free(document);
        keel_string_free(&path);
    }
    keel_strings_free(&plugins);
}

static bool is_project(const char *folder) {
    KeelString descriptor = keel_path_join(folder, "project.json");
    bool found = folder[0] && keel_file_exists(descriptor.chars);
    keel_string_free(&descriptor);
    return found;
}

static const char *find_project_argument(const char *const *arguments) {
    while (*arguments && !is_project(*arguments)) {
        arguments++;
    }
    return *arguments;
}

static const char *find_project(const char *const *arguments) {
    const char *named = find_project_argument(arguments);
    return named ? named : is_project(".") ? "." : NULL;
}

PluginCommands plugin_commands_find(const char *const *arguments) {
    PluginCommands commands = {0};
    const char *project = find_project(arguments);
    if (project) {
        KeelString own = keel_path_join(project, "plugins");
        add_commands_in(own.chars, false, &commands);
        keel_string_free(&own);
    }
    KeelString engine = installation_path(INSTALLED_PLUGINS);
    add_commands_in(engine.chars, true, &commands);
    keel_string_free(&engine);
    return commands;
}

void plugin_commands_free(PluginCommands *commands) {
    for (size_t index = 0; index < commands->count; index++) {
        keel_string_free(&commands->items[index].name);
        keel_string_free(&commands->items[index].summary);
        keel_string_free(&commands->items[index].module);
    }
    keel_array_free(commands);
}

static int call_library(const PluginCommand *command, const char *folder,
                        const KeelCommandCall *call) {
    KeelError error;
    KeelString path =
        keel_string_format("%s/keel_module_%s.so", folder, keel_string_chars(&command->module));
    KeelString name = keel_string_format("keel_command_%s", keel_string_chars(&command->name));
    KeelLibrary *library = keel_library_open(path.chars, &error);
    KeelLibraryFunction *function = library ? keel_library_function(library, name.chars) : NULL;
    if (library && !function) {
        keel_fail_at(&error, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = path.chars},
                     "this module exports no %s; define it with KEEL_API", name.chars);
    }
    if (!function) {
        keel_error_log(&error);
    }
    int exit_code = function ? ((KeelCommandFunction *)function)(call) : EXIT_BAD_INPUT;
    keel_library_close(library);
    keel_string_free(&name);
    keel_string_free(&path);
    return exit_code;
}

static bool asks_for_help(const char *const *arguments) {
    while (*arguments && strcmp(*arguments, "--help") != 0) {
        arguments++;
    }
    return *arguments != NULL;
}

// The project's modules are loaded first, so that a prebuilt command binds to those.
int plugin_command_perform(const PluginCommand *command, const char *const *arguments) {
    bool needs_project = !command->is_prebuilt || !asks_for_help(arguments);
    Options options = {.folder = needs_project ? find_project(arguments) : NULL};
    BuiltProject built = {0};
    int exit_code = EXIT_BAD_INPUT;
    if (!options.folder || build_project(&options, &built)) {
        KeelString prebuilt = installation_path(INSTALLED_COMMANDS);
        KeelCommandCall call = {arguments, built.project, find_project_argument(arguments)};
        exit_code = call_library(
            command, command->is_prebuilt ? prebuilt.chars : built.libraries.chars, &call);
        keel_string_free(&prebuilt);
    }
    built_project_free(&built);
    return exit_code;
}
