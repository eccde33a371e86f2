/// The flags of the subcommands: one table serves both parsing and `--help`.
#pragma once

#include "plugin_offers.h"

#include <keel/core/array.h>
#include <keel/core/error.h>

/// Flags come in groups, and a subcommand takes whole groups.
typedef enum FlagGroup {
    FLAGS_BUILD = 1 << 0,
    FLAGS_CONTENT = 1 << 1,
    FLAGS_RUN = 1 << 2,
    FLAGS_DEBUGGER = 1 << 3,
    FLAGS_REFLECT = 1 << 4,
    FLAGS_HELP = 1 << 5, ///< Always taken.
    FLAGS_SCHEDULE = 1 << 6,
    FLAGS_LINK = 1 << 7,
    FLAGS_PROGRAM = 1 << 8,
    FLAGS_PACKAGE = 1 << 9,
    FLAGS_PLAYER = 1 << 10, ///< Taken only by a game that is its own program.
    FLAGS_TEXT = 1 << 14,
} FlagGroup;

typedef KEEL_ARRAY(const char *) Words;

/// A number that need not be given.
typedef struct Count {
    uint64_t value;
    bool given;
} Count;

/// A parsed command line. Its texts are borrowed from the arguments.
typedef struct Options {
    const char *folder; ///< Null if none was named.
    bool help;
    bool debug, monolithic, modular;
    const char *unity; ///< "on", "off", "auto" or null.
    const char *out;
    const char *program;
    Words for_game;    ///< The flags that a game which is its own program takes.
    Words for_program; ///< What follows `--`.
    bool check;
    const char *level;
    Words settings;
    bool headless, realtime, unfused, hash;
    Count frames, threads, seed;
    const char *trace;
    const char *load, *save;
    bool watch;
    bool debugger;
    Words without_debugger; ///< The arguments, for the run inside the debugger.
    const char *type;
    bool json;
    bool dot;
    const char *template_path;
    PluginOffers offers;         ///< Given before parsing, and freed with the rest.
    Words plugins;               ///< Those that flags have enabled.
    KeelStrings plugin_settings; ///< The texts of the `settings` that their flags stand for.
} Options;

/// Reads `arguments`, which end with null, into `options`, which are zeroed but for their `offers`.
/// Free those even on failure.
bool options_parse(const char *const *arguments, unsigned groups, Options *options,
                   KeelError *error);

void options_free(Options *options);

/// Prints a line about each flag of `groups` on standard output.
void options_print_help(const Options *options, unsigned groups);
