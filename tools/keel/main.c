/// The `keel` command: picks a subcommand and turns its outcome into the exit code.

#include "build.h"
#include "convert.h"
#include "debugger.h"
#include "exit_code.h"
#include "game.h"
#include "launch.h"
#include "new_project.h"
#include "package.h"
#include "plugin_command.h"
#include "reflection.h"
#include "schedule_view.h"
#include "text_template.h"
#include "watch.h"

#include <keel/core/log.h>
#include <keel/core/suggest.h>
#include <keel/engine/script_host.h>

#include <stdio.h>
#include <string.h>

typedef struct Command {
    const char *name;
    const char *summary;
    unsigned flags; ///< With `FLAGS_BUILD`, it is given the project built.
    bool (*perform)(const Options *options, const BuiltProject *built);
} Command;

static bool log_failure(const KeelError *error) {
    keel_error_log(error);
    return false;
}

static KeelEngineDesc locate(const Options *options, const BuiltProject *built) {
    return (KeelEngineDesc){.project = options->folder,
                            .libraries = built->libraries.chars,
                            .engine_plugins = built->engine_plugins.chars};
}

static bool perform_new(const Options *options, const BuiltProject *built) {
    (void)built;
    KeelError error;
    if (!new_project(options->folder, &error)) {
        return log_failure(&error);
    }
    keel_log(KEEL_LOG_INFO, "made a project in %s; start it there with `keel run`",
             options->folder);
    return true;
}

static bool perform_run(const Options *options, const BuiltProject *built) {
    KeelError error;
    if (!launch_check(options, built, &error)) {
        return log_failure(&error);
    }
    if (options->debugger) {
        return debugger_start(options, &error) || log_failure(&error);
    }
    if (!built->modules && !options->watch) {
        return launch(options, built, &error) || log_failure(&error);
    }
    KeelEngineDesc where = locate(options, built);
    return game_run(&where, options);
}

static bool perform_package(const Options *options, const BuiltProject *built) {
    KeelError error;
    return (launch_check(options, built, &error) && package_write(options, built, &error)) ||
           log_failure(&error);
}

static bool perform_check(const Options *options, const BuiltProject *built) {
    KeelEngineDesc where = locate(options, built);
    if (!game_check(&where, options, NULL)) {
        return false;
    }
    keel_log(KEEL_LOG_INFO, "%s has no errors", built->project->name);
    return true;
}

static bool print_reflection(const Options *options, const BuiltProject *built) {
    KeelError error;
    Reflection reflection = {0};
    if (!reflection_select(built->modules, options->type, &reflection, &error)) {
        return log_failure(&error);
    }
    KeelString text = options->json ? reflection_json(&reflection) : reflection_text(&reflection);
    fputs(keel_string_chars(&text), stdout);
    keel_string_free(&text);
    reflection_free(&reflection);
    return true;
}

static bool perform_reflect(const Options *options, const BuiltProject *built) {
    KeelEngine *scripts;
    KeelErrors errors = {0};
    bool ok =
        keel_engine_create_for_scripts(built->project, built->libraries.chars, &scripts, &errors) &&
        print_reflection(options, built);
    log_errors(&errors);
    keel_engine_destroy(scripts);
    return ok;
}

static bool perform_schedule(const Options *options, const BuiltProject *built) {
    KeelEngineDesc where = locate(options, built);
    KeelSchedule schedule = {0};
    if (!game_check(&where, options, &schedule)) {
        return false;
    }
    KeelString text = options->dot ? schedule_dot(&schedule) : schedule_text(&schedule);
    fputs(keel_string_chars(&text), stdout);
    keel_string_free(&text);
    keel_schedule_free(&schedule);
    return true;
}

static const Command commands[] = {
    {"new", "make a project that runs", 0, perform_new},
    {"build", "compile what changed, into the project's build/", FLAGS_BUILD | FLAGS_LINK, NULL},
    {"package", "build, then fill a folder with a game that runs without Keel",
     FLAGS_BUILD | FLAGS_LINK | FLAGS_PROGRAM | FLAGS_PACKAGE, perform_package},
    {"run", "build if needed, then play until the game quits or Ctrl-C",
     FLAGS_BUILD | FLAGS_LINK | FLAGS_PROGRAM | FLAGS_CONTENT | FLAGS_RUN | FLAGS_DEBUGGER,
     perform_run},
    {"check", "build if needed, then validate descriptors, content and the schedule",
     FLAGS_BUILD | FLAGS_CONTENT, perform_check},
    {"reflect", "build if needed, then list the project's types and functions",
     FLAGS_BUILD | FLAGS_REFLECT, perform_reflect},
    {"schedule", "build if needed, then explain the order and threading of the processors",
     FLAGS_BUILD | FLAGS_CONTENT | FLAGS_SCHEDULE, perform_schedule},
    {"text extract", "build if needed, then gather the texts for translators",
     FLAGS_BUILD | FLAGS_TEXT, text_template_write},
    {"convert", "rewrite a saved file as .keel, .json or .xml", 0, NULL},
};

static void print_overview(FILE *stream) {
    fputs("usage: keel COMMAND [DIR] [FLAGS]\n\n", stream);
    for (size_t index = 0; index < KEEL_COUNT(commands); index++) {
        fprintf(stream, "  %-13s %s\n", commands[index].name, commands[index].summary);
    }
    PluginOffers offers = plugin_offers_for((const char *const[]){NULL});
    for (size_t index = 0; index < offers.commands.count; index++) {
        const PluginCommand *command = &offers.commands.items[index];
        fprintf(stream, "  %-13s %s\n", command->name, command->summary);
    }
    plugin_offers_free(&offers);
    fputs("\n`keel COMMAND --help` lists its flags, and `keel --version` prints the version.\n"
          "The exit code is 0 for success, 1 for bad input or a failed build, 2 for bad usage.\n",
          stream);
}

static int print_help(const Command *command, const Options *options) {
    bool builds = command->flags & FLAGS_BUILD;
    printf("usage: keel %s %s\n\n  %s\n\n  %-23s %s\n", command->name,
           builds ? "[DIR] [FLAGS]" : "DIR", command->summary, "DIR",
           builds ? "the folder of project.json (default: the current one)"
                  : "a new or empty folder, which names the project");
    options_print_help(options, command->flags);
    return EXIT_DONE;
}

static int refuse_usage(const Command *command, const char *cause) {
    keel_log(KEEL_LOG_ERROR, "%s", cause);
    keel_log(KEEL_LOG_INFO, "see `keel %s --help`", command->name);
    return EXIT_BAD_USAGE;
}

static int perform(const Command *command, Options *options) {
    bool builds = command->flags & FLAGS_BUILD;
    if (!options->folder && !builds) {
        return refuse_usage(command, "name the project's folder");
    }
    options->folder = options->folder ? options->folder : ".";
    BuiltProject built = {0};
    bool succeeded = !builds || build_project(options, &built);
    Watch *watch = NULL;
    if (succeeded && options->watch && !options->debugger) {
        watch = watch_start(options, &built);
        succeeded = watch;
    }
    succeeded = succeeded && (!command->perform || command->perform(options, &built));
    watch_stop(watch);
    built_project_free(&built);
    return succeeded ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int parse_and_perform(const Command *command, const char *const *arguments) {
    Options options = {0};
    if (command->flags & FLAGS_RUN) {
        options.offers = plugin_offers_for(arguments);
    }
    KeelError error;
    int exit_code;
    if (!options_parse(arguments, command->flags, &options, &error)) {
        exit_code = refuse_usage(command, error.cause);
    } else {
        exit_code = options.help ? print_help(command, &options) : perform(command, &options);
    }
    options_free(&options);
    return exit_code;
}

/// For a command whose name has a second word.
static int take_verb(const Command *command, const char *verb, const char *const *arguments) {
    if (*arguments && strcmp(*arguments, "--help") == 0) {
        return parse_and_perform(command, arguments);
    }
    return *arguments && strcmp(*arguments, verb) == 0
               ? parse_and_perform(command, arguments + 1)
               : refuse_usage(command, "the command's second word is missing or unknown");
}

static int dispatch_to_plugin(const PluginOffers *offers, KeelSuggestion *suggestion,
                              const char *const *arguments) {
    for (size_t index = 0; index < offers->commands.count; index++) {
        const char *name = offers->commands.items[index].name;
        if (strcmp(suggestion->wanted, name) == 0) {
            return plugin_command_perform(&offers->commands.items[index], arguments);
        }
        keel_suggestion_consider(suggestion, name);
    }
    keel_log(KEEL_LOG_ERROR, "there is no command \"%s\"%s", suggestion->wanted,
             suggestion->best ? keel_suggestion_text(suggestion) : "; see `keel --help`");
    return EXIT_BAD_USAGE;
}

static int dispatch(const char *name, const char *const *arguments) {
    if (strcmp(name, "--version") == 0) {
        puts("keel " KEEL_VERSION);
        return EXIT_DONE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(name, "convert") == 0) { // It takes two files, and no project.
        return convert_perform(arguments);
    }
    KeelSuggestion suggestion = {.wanted = name};
    for (size_t index = 0; index < KEEL_COUNT(commands); index++) {
        const Command *command = &commands[index];
        size_t length = strcspn(command->name, " ");
        if (strncmp(name, command->name, length) == 0 && !name[length]) {
            return command->name[length] ? take_verb(command, command->name + length + 1, arguments)
                                         : parse_and_perform(command, arguments);
        }
        keel_suggestion_consider(&suggestion, commands[index].name);
    }
    PluginOffers offers = plugin_offers_for(arguments);
    int exit_code = dispatch_to_plugin(&offers, &suggestion, arguments);
    plugin_offers_free(&offers);
    return exit_code;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_USAGE;
    }
    return exit_code_after_flush(dispatch(arguments[1], (const char *const *)arguments + 2));
}
