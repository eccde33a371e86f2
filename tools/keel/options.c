#include "options.h"

#include <keel/core/number.h>
#include <keel/core/suggest.h>
#include <keel/core/tasks.h>
#include <keel/serial/archive.h>
#include <keel/serial/json.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum FlagKind {
    FLAG_SWITCH,  ///< Sets a `bool`.
    FLAG_TEXT,    ///< Sets a `const char *`.
    FLAG_CHOICE,  ///< The same, to one of the words of `value_name`.
    FLAG_COUNT,   ///< Sets a `Count`.
    FLAG_SETTING, ///< Adds to `Words`.
    FLAG_PLUGIN,  ///< Does as its `offer` says.
} FlagKind;

typedef struct Flag {
    const char *name;
    const char *value_name;
    unsigned groups;
    FlagKind kind;
    size_t offset;
    const char *help;
    uint64_t minimum, maximum;
    const PluginFlag *offer;
} Flag;

#define SETS(field) .offset = offsetof(Options, field)

static const PluginFlag language_offer = {.sets = "KeelLocalization.language"};

static const Flag flags[] = {
    {"--headless", "", FLAGS_RUN, FLAG_SWITCH, SETS(headless),
     .help = "skip input and presentation, and run as fast as possible"},
    {"--realtime", "", FLAGS_RUN, FLAG_SWITCH, SETS(realtime),
     .help = "keep to the clock even when headless"},
    {"--frames", "N", FLAGS_RUN, FLAG_COUNT, SETS(frames), .help = "stop after N frames",
     .maximum = UINT64_MAX},
    {"--threads", "N", FLAGS_RUN, FLAG_COUNT, SETS(threads),
     .help = "use N threads (default: one for each core)", .minimum = 1,
     .maximum = KEEL_TASKS_MAX_THREADS},
    {"--seed", "N", FLAGS_RUN, FLAG_COUNT, SETS(seed),
     .help = "seed the random streams (default: 0)", .maximum = UINT64_MAX},
    {"--level", "ID", FLAGS_CONTENT, FLAG_TEXT, SETS(level),
     .help = "start in this level, not the project's"},
    {"--set", "Type.field=VALUE", FLAGS_CONTENT, FLAG_SETTING, SETS(settings),
     .help = "change a class default before anything starts; repeatable"},
    {"--language", "CODE", FLAGS_RUN, FLAG_PLUGIN, .offer = &language_offer,
     .help = "show texts in this language, such as pt_BR"},
    {"--load", "FILE", FLAGS_RUN, FLAG_TEXT, SETS(load),
     .help = "go on from this save, in its level"},
    {"--save", "FILE", FLAGS_RUN, FLAG_TEXT, SETS(save),
     .help = "save after the last frame, as .keel, .json or .xml"},
    {"--hash", "", FLAGS_RUN, FLAG_SWITCH, SETS(hash),
     .help = "end with the line \"hash <16 hex digits>\" of the world"},
    {"--unfused", "", FLAGS_RUN, FLAG_SWITCH, SETS(unfused),
     .help = "give each processor its own pass over memory"},
    {"--trace", "FILE.json", FLAGS_RUN, FLAG_TEXT, SETS(trace),
     .help = "write a timeline of the frames, which Perfetto opens"},
    {"--watch", "", FLAGS_DEBUGGER, FLAG_SWITCH, SETS(watch),
     .help = "reload code and content when they are saved"},
    {"--debugger", "", FLAGS_DEBUGGER, FLAG_SWITCH, SETS(debugger),
     .help = "start gdb on the game, with printers for Keel's types"},
    {"--type", "T", FLAGS_REFLECT, FLAG_TEXT, SETS(type),
     .help = "show this type alone, be it the project's or Keel's"},
    {"--json", "", FLAGS_REFLECT, FLAG_SWITCH, SETS(json), .help = "print JSON"},
    {"--dot", "", FLAGS_SCHEDULE, FLAG_SWITCH, SETS(dot), .help = "print a graph for Graphviz"},
    {"--check", "", FLAGS_PLAYER, FLAG_SWITCH, SETS(check),
     .help = "validate the content and the schedule, and play nothing"},
    {"--out", "FOLDER", FLAGS_PACKAGE, FLAG_TEXT, SETS(out), .help = "where to put it; required"},
    {"--out", "FILE.pot", FLAGS_TEXT, FLAG_TEXT, SETS(template_path),
     .help = "where to put it (default: content/text/messages.pot)"},
    {"--program", "NAME", FLAGS_PROGRAM, FLAG_TEXT, SETS(program),
     .help = "take this application, not the game; run passes it what follows --"},
    {"--monolithic", "", FLAGS_LINK, FLAG_SWITCH, SETS(monolithic),
     .help = "link all modules into one program"},
    {"--modular", "", FLAGS_PACKAGE, FLAG_SWITCH, SETS(modular),
     .help = "ship a library for each module, not one program"},
    {"--unity", "on|off|auto", FLAGS_BUILD, FLAG_CHOICE, SETS(unity),
     .help = "merge each module's sources (default: auto, from 32 files)"},
    {"--debug", "", FLAGS_BUILD, FLAG_SWITCH, SETS(debug), .help = "compile without optimisation"},
    {"--help", "", FLAGS_HELP, FLAG_SWITCH, SETS(help), .help = "print this text"},
};

static size_t flag_count(const Options *options) {
    return KEEL_COUNT(flags) + options->offers.flags.count;
}

/// Keel's own flags come first, then the plugins'.
static Flag flag_at(const Options *options, size_t index) {
    if (index < KEEL_COUNT(flags)) {
        return flags[index];
    }
    const PluginFlag *offer = &options->offers.flags.items[index - KEEL_COUNT(flags)];
    return (Flag){offer->name,
                  offer->value_name ? offer->value_name : "",
                  FLAGS_RUN,
                  FLAG_PLUGIN,
                  .help = offer->summary,
                  .offer = offer};
}

static bool needs_value(const Flag *flag) {
    return flag->value_name[0] && !(flag->offer && flag->offer->implied);
}

static bool find_flag(const char *argument, const Options *options, unsigned groups, Flag *found,
                      KeelError *error) {
    KeelString name = keel_string_from(argument, strcspn(argument, "="));
    KeelSuggestion suggestion = {.wanted = name.chars};
    bool is_found = false;
    for (size_t index = 0; !is_found && index < flag_count(options); index++) {
        *found = flag_at(options, index);
        if (found->groups & groups) {
            keel_suggestion_consider(&suggestion, found->name);
            is_found = strcmp(found->name, name.chars) == 0;
        }
    }
    if (!is_found) {
        keel_fail(error, KEEL_ERROR_NOT_FOUND, "there is no flag %s here%s", name.chars,
                  keel_suggestion_text(&suggestion));
    }
    keel_string_free(&name);
    return is_found;
}

static bool store_count(const Flag *flag, const char *value, Count *count, KeelError *error) {
    count->given = keel_parse_uint64(value, strlen(value), &count->value) &&
                   count->value >= flag->minimum && count->value <= flag->maximum;
    return count->given ||
           keel_fail(error, KEEL_ERROR_RANGE,
                     "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                     flag->name, flag->minimum, flag->maximum, value);
}

static bool store_setting(const Flag *flag, const char *value, Words *settings, KeelError *error) {
    if (!strchr(value, '=') || strcspn(value, ".") > strcspn(value, "=")) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "%s needs %s, not \"%s\"", flag->name,
                         flag->value_name, value);
    }
    keel_array_add(settings, value);
    return true;
}

static bool store_choice(const Flag *flag, const char *value, const char **choice,
                         KeelError *error) {
    KeelString all = keel_string_borrow(flag->value_name);
    KeelStrings words = keel_string_split(&all, "|");
    *choice = NULL;
    for (size_t index = 0; index < words.count; index++) {
        *choice = strcmp(words.items[index].chars, value) == 0 ? value : *choice;
    }
    keel_strings_free(&words);
    return *choice || keel_fail(error, KEEL_ERROR_SYNTAX, "%s needs %s, not \"%s\"", flag->name,
                                flag->value_name, value);
}

static void store_for_plugin(const PluginFlag *offer, const char *value, Options *options) {
    value = value ? value : offer->implied ? offer->implied : "true";
    // A setting would take a text in quotes for JSON, and drop them.
    KeelJsonWriter quoted = {0};
    keel_json_write_string(&quoted, value);
    keel_array_add(
        &options->plugin_settings,
        keel_string_format("%s=%s", offer->sets, strchr(value, '"') ? quoted.text.chars : value));
    keel_string_free(&quoted.text);
    keel_array_add(&options->settings, keel_array_last(&options->plugin_settings).chars);
    if (offer->plugin) {
        keel_array_add(&options->plugins, offer->plugin);
    }
    options->realtime |= offer->realtime;
}

/// `value` is null if none was given.
static bool store(const Flag *flag, const char *value, Options *options, KeelError *error) {
    if (value && !flag->value_name[0]) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "%s takes no value", flag->name);
    }
    if (value ? !value[0] : needs_value(flag)) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "%s needs a value: %s %s", flag->name,
                         flag->name, flag->value_name);
    }
    if (flag->offer) {
        store_for_plugin(flag->offer, value, options);
        return true;
    }
    void *field = (char *)options + flag->offset;
    if (!value) {
        *(bool *)field = true;
        return true;
    }
    if (flag->kind == FLAG_TEXT) {
        *(const char **)field = value;
        return true;
    }
    if (flag->kind == FLAG_CHOICE) {
        return store_choice(flag, value, field, error);
    }
    return flag->kind == FLAG_COUNT ? store_count(flag, value, field, error)
                                    : store_setting(flag, value, field, error);
}

/// Reads the flag at `*cursor` and its value, and leaves `*cursor` on the last word that it used.
static bool parse_flag(const char *const **cursor, unsigned groups, Options *options,
                       KeelError *error) {
    const char *const *first = *cursor;
    Flag flag;
    if (!find_flag(strcmp(*first, "-h") == 0 ? "--help" : *first, options, groups, &flag, error)) {
        return false;
    }
    const char *value = strchr(*first, '=');
    if (value) {
        value++;
    } else if (needs_value(&flag) && first[1] && strncmp(first[1], "--", 2) != 0) {
        value = *++*cursor;
    }
    if (flag.offset != offsetof(Options, debugger)) {
        keel_array_append(&options->without_debugger, first, (size_t)(*cursor - first) + 1);
    }
    if (flag.groups & (FLAGS_CONTENT | FLAGS_RUN)) {
        keel_array_append(&options->for_game, first, (size_t)(*cursor - first) + 1);
    }
    return store(&flag, value, options, error);
}

static bool parse_folder(const char *folder, Options *options, KeelError *error) {
    if (options->folder) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "name one folder, not both \"%s\" and \"%s\"",
                         options->folder, folder);
    }
    options->folder = folder;
    keel_array_add(&options->without_debugger, folder);
    return folder[0] || keel_fail(error, KEEL_ERROR_SYNTAX, "the folder's name is empty");
}

static void take_rest(const char *const *dashes, Options *options) {
    keel_array_add(&options->without_debugger, *dashes);
    for (const char *const *word = dashes + 1; *word; word++) {
        keel_array_add(&options->without_debugger, *word);
        keel_array_add(&options->for_program, *word);
    }
}

/// Checks the flags against each other, and fills in what follows from them.
static bool settle(unsigned groups, Options *options, KeelError *error) {
    if (options->watch && (options->monolithic || options->program)) {
        return keel_fail(error, KEEL_ERROR_SYNTAX,
                         "--watch reloads a game's libraries, so it takes neither --monolithic nor "
                         "--program");
    }
    if (options->monolithic && options->modular) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "choose either --monolithic or --modular");
    }
    KeelError fault;
    if (options->save && keel_format_of_path(options->save, &fault) == KEEL_FORMAT_AUTO) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "--save %s: %s", options->save, fault.cause);
    }
    if (groups & FLAGS_PACKAGE) {
        options->monolithic = !options->modular;
        return options->out || options->help ||
               keel_fail(error, KEEL_ERROR_SYNTAX, "say where the package goes: --out FOLDER");
    }
    return true;
}

bool options_parse(const char *const *arguments, unsigned groups, Options *options,
                   KeelError *error) {
    for (const char *const *cursor = arguments; *cursor; cursor++) {
        if (strcmp(*cursor, "--") == 0 && (groups & FLAGS_RUN) && (groups & FLAGS_PROGRAM)) {
            take_rest(cursor, options);
            break;
        }
        bool parsed = **cursor == '-' ? parse_flag(&cursor, groups | FLAGS_HELP, options, error)
                                      : parse_folder(*cursor, options, error);
        if (!parsed) {
            return false;
        }
    }
    return settle(groups, options, error);
}

void options_free(Options *options) {
    keel_array_free(&options->for_game);
    keel_array_free(&options->for_program);
    keel_array_free(&options->settings);
    keel_array_free(&options->without_debugger);
    keel_array_free(&options->plugins);
    keel_strings_free(&options->plugin_settings);
    plugin_offers_free(&options->offers);
}

void options_print_help(const Options *options, unsigned groups) {
    for (size_t index = 0; index < flag_count(options); index++) {
        Flag flag = flag_at(options, index);
        if (flag.groups & (groups | FLAGS_HELP)) {
            bool is_optional = flag.value_name[0] && !needs_value(&flag);
            KeelString usage =
                keel_string_format(is_optional ? "%s[=%s]" : "%s %s", flag.name, flag.value_name);
            printf("  %-23s %s\n", usage.chars, flag.help);
            keel_string_free(&usage);
        }
    }
}
