// `keel items`: picks the verb, loads the catalogue and prints the answer.
#include "catalogue.h"

#include <keel/core/log.h>
#include <keel/reflect/register.h>

#include <stdio.h>
#include <string.h>

enum {
    EXIT_DONE,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE
};

KEEL_API KeelModuleEntry keel_module_items;
KEEL_API KeelSubcommandFunction keel_command_items;

static Verb *find_verb(const char *name, KeelError *error) {
    static const struct {
        const char *name;
        Verb *verb;
    } verbs[] = {{"list", verb_list},
                 {"show", verb_show},
                 {"craft", verb_craft},
                 {"audit", verb_audit},
                 {"bake", verb_bake}};
    for (size_t i = 0; i < KEEL_COUNT(verbs); i++) {
        if (strcmp(verbs[i].name, name) == 0) {
            return verbs[i].verb;
        }
    }
    keel_fail(error, KEEL_ERROR_SYNTAX, "say list, show, craft, audit or bake, not \"%s\"", name);
    return NULL;
}

static void write_errors(KeelJsonWriter *output, const KeelErrors *errors) {
    keel_json_begin_object(output);
    begin_list(output, "errors");
    for (size_t i = 0; i < errors->count; i++) {
        keel_json_begin_object(output);
        write_text(output, "file", errors->items[i].file);
        write_number(output, "line", errors->items[i].line);
        write_text(output, "cause", errors->items[i].cause);
        keel_json_end(output);
    }
    keel_json_end(output);
    keel_json_end(output);
}

static bool answer(Verb *verb, const Request *request) {
    Catalogue catalogue = {0};
    KeelErrors errors = {0};
    KeelJsonWriter output = {.indented = true};
    bool ok =
        catalogue_load(&catalogue, request, &errors) && verb(&catalogue, request, &output, &errors);
    for (size_t i = 0; i < errors.count; i++) {
        keel_error_log(&errors.items[i]);
    }
    if (request->json && output.text.length == 0) {
        write_errors(&output, &errors);
    }
    if (output.text.length > 0 && !keel_string_ends_with(&output.text, "\n")) {
        keel_string_append_char(&output.text, '\n');
    }
    fwrite(keel_string_chars(&output.text), 1, output.text.length, stdout);
    keel_string_free(&output.text);
    keel_array_free(&errors);
    catalogue_free(&catalogue);
    return ok;
}

// If the project has registered the plugin's types, that only counts up.
static bool answer_with_types(Verb *verb, const Request *request) {
    KeelError error;
    const KeelRegistration *items = keel_type_register_module(keel_module_items(), &error);
    if (!items) {
        keel_error_log(&error);
        return false;
    }
    bool ok = answer(verb, request);
    keel_type_unregister_module(items);
    return ok;
}

int keel_command_items(const KeelCommandCall *call) {
    Request request = {.libraries = call->libraries};
    KeelError error;
    bool parsed = request_parse(call, &request, &error);
    Verb *verb = request.verb ? find_verb(request.verb, &error) : NULL;
    int exit_code = EXIT_DONE;
    if (request.help) {
        fputs(request_help, stdout);
    } else if (!parsed || !verb) {
        keel_log(KEEL_LOG_ERROR, "%s", error.cause);
        keel_log(KEEL_LOG_INFO, "see `keel items --help`");
        exit_code = EXIT_BAD_USAGE;
    } else if (!answer_with_types(verb, &request)) {
        exit_code = EXIT_BAD_INPUT;
    }
    keel_array_free(&request.files);
    return exit_code;
}
