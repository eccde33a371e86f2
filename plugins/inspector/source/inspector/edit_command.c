// `keel edit`: an engine with editor subsystems, the inspector and no game.
#include <keel/core/log.h>
#include <keel/core/platform/clock.h>
#include <keel/core/platform/process.h>
#include <keel/engine/engine.h>
#include <keel/module/command.h>

#include <stdio.h>
#include <string.h>

enum {
    EXIT_DONE,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE,
};

#define USAGE                                                                                      \
    "usage: keel edit [DIR] [--port PORT] [--set Type.field=VALUE]\n\n"                            \
    "  Serves a page that edits the project's content, until Ctrl-C.\n"

static bool read_settings(const KeelCommandCall *call, KeelStrings *settings) {
    keel_array_add(settings, keel_string("KeelInspector.port=0"));
    for (const char *const *argument = call->arguments; *argument; argument++) {
        if (strcmp(*argument, "--port") == 0 && argument[1]) {
            keel_array_add(settings, keel_string_format("KeelInspector.port=%s", *++argument));
        } else if (strcmp(*argument, "--set") == 0 && argument[1]) {
            keel_array_add(settings, keel_string(*++argument));
        } else if (*argument != call->project_argument) {
            keel_log(KEEL_LOG_ERROR, "keel edit does not take \"%s\"; see keel edit --help",
                     *argument);
            return false;
        }
    }
    return true;
}

static KeelEngine *create_editor(const KeelCommandCall *call, const KeelStrings *settings) {
    KEEL_ARRAY(const char *) texts = {0};
    for (size_t i = 0; i < settings->count; i++) {
        keel_array_add(&texts, keel_string_chars(&settings->items[i]));
    }
    const KeelProjectDesc *origin = &call->project->origin;
    KeelErrors errors = {0};
    KeelEngineDesc desc = {.project = origin->folder,
                           .libraries = call->libraries,
                           .engine_plugins = origin->engine_plugins,
                           .plugins = origin->plugins,
                           .plugin_count = origin->plugin_count,
                           .settings = texts.items,
                           .setting_count = texts.count,
                           .runs_on = KEEL_RUNS_ON_EDITOR,
                           .without_game = true,
                           .errors = &errors};
    KeelEngine *engine = keel_engine_create(&desc, NULL);
    for (size_t i = 0; i < errors.count; i++) {
        keel_error_log(&errors.items[i]);
    }
    keel_array_free(&errors);
    keel_array_free(&texts);
    return engine;
}

static int serve(KeelEngine *engine) {
    while (!keel_interrupt_requested() && keel_engine_step(engine)) {
        keel_sleep(keel_engine_frame_seconds(engine));
    }
    keel_engine_end(engine);
    const KeelError *failure = keel_engine_failure(engine);
    if (failure) {
        keel_error_log(failure);
    }
    return failure ? EXIT_BAD_INPUT : EXIT_DONE;
}

KEEL_API int keel_command_edit(const KeelCommandCall *call) {
    for (const char *const *argument = call->arguments; *argument; argument++) {
        if (strcmp(*argument, "--help") == 0) {
            fputs(USAGE, stdout);
            return EXIT_DONE;
        }
    }
    KeelStrings settings = {0};
    int exit_code = EXIT_BAD_USAGE;
    if (read_settings(call, &settings)) {
        keel_interrupt_watch();
        KeelEngine *engine = create_editor(call, &settings);
        exit_code = engine ? serve(engine) : EXIT_BAD_INPUT;
        keel_engine_destroy(engine);
    }
    keel_strings_free(&settings);
    return exit_code;
}
