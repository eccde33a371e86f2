#include "request.h"

#include <keel/core/number.h>
#include <keel/core/platform/file.h>
#include <keel/core/suggest.h>
#include <keel/serial/content.h>

#include <string.h>

const char request_help[] =
    "usage: keel items list  SOURCE... [--capability C] [--tag T] [--count | --csv | --tsv]\n"
    "       keel items show  SOURCE... ID               its fields, and which file set each\n"
    "       keel items craft SOURCE... ID [--amount N]  the tree of its raw materials\n"
    "       keel items audit SOURCE...                  broken references, unobtainable items\n"
    "                                                   and loops that gain from nothing\n"
    "       keel items bake  SOURCE... --out FILE.baked\n\n"
    "A SOURCE is a project or a file in JSON, CSV, TSV or the baked format. The default is the\n"
    "project in the working folder. With --json the answer is JSON.\n";

typedef struct Flag {
    const char *name;
    const char *verb; ///< The only one that takes it, or null.
    bool *given;
    const char **value;
} Flag;

static bool take_flag(const Flag *flag, const char *verb, const char *const **next,
                      KeelError *error) {
    const char *joined = strchr(**next, '=');
    if (flag->verb && (!verb || strcmp(flag->verb, verb) != 0)) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "%s belongs after `keel items %s`", flag->name,
                         flag->verb);
    }
    if (flag->given) {
        *flag->given = true;
        return !joined || keel_fail(error, KEEL_ERROR_SYNTAX, "%s takes no value", flag->name);
    }
    if (*flag->value) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "%s is given twice", flag->name);
    }
    *flag->value = joined ? joined + 1 : *++*next;
    return *flag->value || keel_fail(error, KEEL_ERROR_SYNTAX, "%s needs a value", flag->name);
}

static bool parse_flag(Request *request, const char **amount, const char *const **next,
                       KeelError *error) {
    const Flag flags[] = {
        {"--help", NULL, &request->help, NULL},
        {"--json", NULL, &request->json, NULL},
        {"--count", "list", &request->count, NULL},
        {"--csv", "list", &request->csv, NULL},
        {"--tsv", "list", &request->tsv, NULL},
        {"--capability", "list", NULL, &request->capability},
        {"--tag", "list", NULL, &request->tag},
        {"--amount", "craft", NULL, amount},
        {"--out", "bake", NULL, &request->out},
    };
    size_t length = strcspn(**next, "=");
    KeelSuggestion suggestion = {.wanted = **next};
    for (size_t i = 0; i < KEEL_COUNT(flags); i++) {
        if (strlen(flags[i].name) == length && strncmp(flags[i].name, **next, length) == 0) {
            return take_flag(&flags[i], request->verb, next, error);
        }
        keel_suggestion_consider(&suggestion, flags[i].name);
    }
    return keel_fail(error, KEEL_ERROR_SYNTAX, "there is no flag %s%s", **next,
                     keel_suggestion_text(&suggestion));
}

enum {
    SURELY_A_SOURCE = 2
};

static int likeness_to_source(const char *word) {
    return keel_file_exists(word) + keel_content_is_file(word);
}

// The id may stand anywhere: it is the last of the words that look least like a source.
static bool take_item(Request *request, KeelError *error) {
    size_t position = 0;
    int least = SURELY_A_SOURCE;
    for (size_t i = 0; i < request->files.count; i++) {
        int likeness = likeness_to_source(request->files.items[i]);
        if (likeness <= least) {
            least = likeness;
            position = i;
        }
    }
    if (least == SURELY_A_SOURCE) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "name the item to %s", request->verb);
    }
    request->item = request->files.items[position];
    keel_array_remove(&request->files, position);
    return true;
}

static bool check(Request *request, const char *amount, KeelError *error) {
    request->amount = 1;
    if (!request->verb) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "say list, show, craft, audit or bake");
    }
    if (amount &&
        (!keel_parse_int64(amount, strlen(amount), &request->amount) || request->amount < 1)) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "--amount takes a whole number from 1");
    }
    if (request->csv + request->tsv + (request->json || request->count) > 1) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "a table excludes the other kinds of output");
    }
    if (strcmp(request->verb, "bake") == 0 && !request->out) {
        return keel_fail(error, KEEL_ERROR_SYNTAX, "name the file to write with --out");
    }
    bool needs_item = strcmp(request->verb, "show") == 0 || strcmp(request->verb, "craft") == 0;
    return !needs_item || take_item(request, error);
}

bool request_parse(const KeelCommandCall *call, Request *request, KeelError *error) {
    const char *amount = NULL;
    for (const char *const *next = call->arguments; *next; next++) {
        if (strncmp(*next, "--", 2) == 0) {
            if (!parse_flag(request, &amount, &next, error)) {
                return false;
            }
        } else if (!request->verb) {
            request->verb = *next;
        } else if (*next != call->project_argument) {
            keel_array_add(&request->files, *next);
        }
    }
    if (request->help || !check(request, amount, error)) {
        return request->help;
    }
    request->project = call->project_argument || request->files.count == 0 ? call->project : NULL;
    return request->project || request->files.count > 0 ||
           keel_fail(error, KEEL_ERROR_SYNTAX, "name a project or the files to read");
}
