// `keel lua`.
#include "console.h"
#include "libraries.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/process.h>
#include <keel/module/command.h>

#include <stdio.h>
#include <string.h>

enum {
    EXIT_DONE,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE
};

static const char usage[] =
    "usage: keel lua stubs [DIR] [--out FILE]\n"
    "       keel lua repl [DIR] [--level ID] [--seed N] [--set Type.field=VALUE] [--paused]\n"
    "\n"
    "  stubs     writes annotations for the Lua language server, by default to standard output\n"
    "  repl      runs each line of standard input on the project's world, headless\n"
    "  --paused  lets frames pass only while a line is in keel.wait, as away from a terminal\n";

typedef struct Order {
    const char *verb, *out, *level, *seed;
    KEEL_ARRAY(const char *) settings;
    bool is_paused, wants_help;
} Order;

KEEL_API KeelSubcommandFunction keel_command_lua;

/// Where the value of a flag goes; null if the verb has no such flag.
static const char **value_of(Order *order, const char *flag) {
    if (!order->verb || strcmp(order->verb, "stubs") == 0) {
        return order->verb && strcmp(flag, "--out") == 0 ? &order->out : NULL;
    }
    return strcmp(flag, "--level") == 0  ? &order->level
           : strcmp(flag, "--seed") == 0 ? &order->seed
           : strcmp(flag, "--set") == 0  ? keel_array_add_zeroed(&order->settings)
                                         : NULL;
}

static bool parse_order(const KeelCommandCall *call, Order *order, KeelError *error) {
    for (const char *const *next = call->arguments; *next; next++) {
        const char **value = value_of(order, *next);
        if (value && !next[1]) {
            return keel_fail(error, KEEL_ERROR_SYNTAX, "%s needs a value", *next);
        }
        if (value) {
            *value = *++next;
        } else if (strcmp(*next, "--help") == 0) {
            order->wants_help = true;
        } else if (strcmp(*next, "--paused") == 0) {
            order->is_paused = true;
        } else if (!order->verb && (strcmp(*next, "stubs") == 0 || strcmp(*next, "repl") == 0)) {
            order->verb = *next;
        } else if (*next != call->project_argument) {
            return keel_fail(error, KEEL_ERROR_SYNTAX, "\"%s\" is no verb, flag or project", *next);
        }
    }
    return order->verb || order->wants_help ||
           keel_fail(error, KEEL_ERROR_SYNTAX, "say stubs or repl");
}

/// The scripts' types are registered only for as long as an engine has them.
static bool write_stubs(const Order *order, KeelEngineDesc desc) {
    KeelString stubs = {0};
    bool ok = script_describe_project(&desc, &stubs);
    KeelError error;
    if (ok && !order->out) {
        fputs(keel_string_chars(&stubs), stdout);
    } else if (ok && !keel_file_write(order->out, stubs.chars, stubs.length, &error)) {
        keel_array_add(desc.errors, error);
        ok = false;
    }
    keel_string_free(&stubs);
    return ok;
}

static bool open_console(const Order *order, KeelEngineDesc desc) {
    KeelEngine *engine = keel_engine_create(&desc, NULL);
    if (!engine) {
        return false;
    }
    bool is_at_terminal = keel_stderr_is_terminal();
    bool ok = script_run_console(engine, is_at_terminal && !order->is_paused) || is_at_terminal;
    keel_engine_end(engine);
    if (keel_engine_failure(engine)) {
        keel_array_add(desc.errors, *keel_engine_failure(engine));
        ok = false;
    }
    keel_engine_destroy(engine);
    return ok;
}

static int perform(const KeelCommandCall *call, const Order *order, uint64_t seed) {
    const KeelProjectDesc *origin = &call->project->origin;
    KeelErrors errors = {0};
    KeelEngineDesc desc = {.project = origin->folder,
                           .libraries = call->libraries,
                           .engine_plugins = origin->engine_plugins,
                           .plugins = origin->plugins,
                           .plugin_count = origin->plugin_count,
                           .level = order->level,
                           .settings = order->settings.items,
                           .setting_count = order->settings.count,
                           .seed = seed,
                           .headless = true,
                           .errors = &errors};
    bool ok = (strcmp(order->verb, "stubs") == 0 ? write_stubs : open_console)(order, desc);
    for (size_t i = 0; i < errors.count; i++) {
        keel_error_log(&errors.items[i]);
    }
    keel_array_free(&errors);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

int keel_command_lua(const KeelCommandCall *call) {
    Order order = {0};
    KeelError error;
    uint64_t seed = 0;
    int exit_code = EXIT_DONE;
    if (!parse_order(call, &order, &error) ||
        (order.seed && !keel_parse_uint64(order.seed, strlen(order.seed), &seed) &&
         !keel_fail(&error, KEEL_ERROR_SYNTAX, "--seed takes a whole number"))) {
        keel_log(KEEL_LOG_ERROR, "%s", error.cause);
        keel_log(KEEL_LOG_INFO, "see `keel lua --help`");
        exit_code = EXIT_BAD_USAGE;
    } else if (order.wants_help || !order.verb) {
        fputs(usage, stdout);
    } else {
        exit_code = perform(call, &order, seed);
    }
    keel_array_free(&order.settings);
    return exit_code;
}
