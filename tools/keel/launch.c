#include "launch.h"

#include <keel/core/platform/process.h>

static const KeelProjectModule *application_without_game(const KeelProject *project) {
    const KeelProjectModule *application = NULL;
    for (size_t index = 0; index < project->modules.count; index++) {
        const KeelProjectModule *module = &project->modules.items[index];
        if (module->kind == KEEL_MODULE_GAME || module->kind == KEEL_MODULE_PRIMARY_GAME) {
            return NULL;
        }
        application = module->kind == KEEL_MODULE_APPLICATION ? module : application;
    }
    return application;
}

bool launch_check(const Options *options, const BuiltProject *built, KeelError *error) {
    if (built->program && options->for_game.count > 0) {
        return keel_fail(error, KEEL_ERROR_INVALID,
                         "%s is a flag of games, and \"%s\" is an application; its own arguments "
                         "follow --",
                         options->for_game.items[0], built->program->name);
    }
    const KeelProjectModule *only =
        built->program ? NULL : application_without_game(built->project);
    if (only) {
        return keel_fail(error, KEEL_ERROR_INVALID,
                         "this project has applications and no game; name one, as in --program %s",
                         only->name);
    }
    return built->program || options->for_program.count == 0 ||
           keel_fail(error, KEEL_ERROR_INVALID,
                     "only an application takes arguments after --; name one with --program");
}

bool launch(const Options *options, const BuiltProject *built, KeelError *error) {
    KeelString path =
        built->program ? keel_string_format("%s/bin/%s", built->output.chars, built->program->name)
                       : keel_string_format("%s/keel_game", built->output.chars);
    const Words *passed = built->program ? &options->for_program : &options->for_game;
    Words arguments = {0};
    keel_array_add(&arguments, path.chars);
    keel_array_append(&arguments, passed->items, passed->count);
    keel_array_add(&arguments, NULL);
    keel_process_replace(arguments.items, error);
    keel_array_free(&arguments);
    keel_string_free(&path);
    return false;
}
