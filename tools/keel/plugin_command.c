#include "plugin_command.h"

#include "build.h"
#include "exit_code.h"
#include "installation.h"

#include <keel/core/log.h>
#include <keel/core/platform/library.h>
#include <keel/core/platform/path.h>
#include <keel/module/command.h>

#include <stdio.h>
#include <string.h>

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

PluginOffers plugin_offers_for(const char *const *arguments) {
    KeelString engine = installation_path(INSTALLED_PLUGINS);
    PluginOffers offers = plugin_offers_read(find_project(arguments), engine.chars);
    keel_string_free(&engine);
    return offers;
}

static int call_library(const PluginCommand *command, const char *folder,
                        const KeelCommandCall *call) {
    KeelError error;
    KeelString path = keel_string_format("%s/keel_module_%s.so", folder, command->module);
    KeelString name = keel_string_format("keel_command_%s", command->name);
    KeelLibrary *library = keel_library_open(path.chars, &error);
    KeelLibraryFunction *function = library ? keel_library_function(library, name.chars) : NULL;
    if (library && !function) {
        keel_fail_at(&error, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = path.chars},
                     "this module exports no %s; define it with KEEL_API", name.chars);
    }
    if (!function) {
        keel_error_log(&error);
    }
    int exit_code = function ? ((KeelSubcommandFunction *)function)(call) : EXIT_BAD_INPUT;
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

/// The command's code is built with a project, so without one only its summary is at hand.
static int explain_without_project(const PluginCommand *command, const char *const *arguments) {
    if (asks_for_help(arguments)) {
        printf("usage: keel %s [DIR] ...\n\n  %s\n\nIn a project's folder, --help tells more.\n",
               command->name, command->summary);
        return EXIT_DONE;
    }
    keel_log(KEEL_LOG_ERROR, "`keel %s` needs a project; name its folder, or run it there",
             command->name);
    return EXIT_BAD_USAGE;
}

// The project's modules are loaded first, so that a prebuilt command binds to those.
int plugin_command_perform(const PluginCommand *command, const char *const *arguments) {
    bool needs_project = !command->is_prebuilt || !asks_for_help(arguments);
    Options options = {.folder = needs_project ? find_project(arguments) : NULL};
    if (!command->is_prebuilt && !options.folder) {
        return explain_without_project(command, arguments);
    }
    if (!command->is_prebuilt) {
        keel_array_add(&options.plugins, command->plugin);
    }
    BuiltProject built = {0};
    int exit_code = EXIT_BAD_INPUT;
    if (!options.folder || build_project(&options, &built)) {
        KeelString prebuilt = installation_path(INSTALLED_COMMANDS);
        KeelCommandCall call = {arguments, built.project, find_project_argument(arguments),
                                built.libraries.chars};
        exit_code = call_library(
            command, command->is_prebuilt ? prebuilt.chars : built.libraries.chars, &call);
        keel_string_free(&prebuilt);
    }
    built_project_free(&built);
    options_free(&options);
    return exit_code;
}
