#include "file_scope.h"
#include "module_entry.h"
#include "reader.h"
#include "report.h"

#include <keel/core/hash.h>
#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: keel-header-tool file INPUT --module NAME --output STEM [--header FILE]\n"
    "                        [--name PATH] [--include-as NAME] [--flags FILE] [-- FLAG...]\n"
    "       keel-header-tool module NAMES... --module NAME --output STEM [--loadable]\n"
    "\n"
    "'file' reads the markers of a .h or .c file, and writes STEM.gen.c, STEM.gen.h, STEM.names\n"
    "and STEM.d. 'module' joins the .names files into the module's entry point, STEM.gen.c.\n"
    "CMake's keel_reflect() runs both.\n"
    "\n"
    "  --header FILE      where to write the header, in place of STEM.gen.h\n"
    "  --name PATH        the input's path within its module; by default its file name\n"
    "  --include-as NAME  how a header must include its generated header; by default x.gen.h\n"
    "  --flags FILE       the compiler's flags, one on each line\n"
    "  --loadable         leaves the module's registration to whoever loads it\n"
    "  --unity            for a .c file that is merged with others: also writes STEM.scope, its "
    "own\n"
    "                     names. 'module' takes those files too, and refuses a clash\n";

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2
};

typedef struct Arguments {
    const char *module, *output, *header, *name, *include_as, *flags_file;
    bool loadable, unity;
    Texts inputs, scopes, flags;
} Arguments;

/// Tells LeakSanitizer that memory is left to the end of the process on purpose.
KEEL_API int __lsan_is_turned_off(void) { // NOLINT(bugprone-reserved-identifier)
    return 1;
}

static const char **option_value(Arguments *arguments, const char *word) {
    return text_equal(word, "--module")       ? &arguments->module
           : text_equal(word, "--output")     ? &arguments->output
           : text_equal(word, "--header")     ? &arguments->header
           : text_equal(word, "--name")       ? &arguments->name
           : text_equal(word, "--include-as") ? &arguments->include_as
           : text_equal(word, "--flags")      ? &arguments->flags_file
                                              : NULL;
}

static bool parse_arguments(char **words, Arguments *arguments) {
    for (; *words && !text_equal(*words, "--"); words++) {
        const char **value = option_value(arguments, *words);
        if (value && words[1]) {
            *value = *++words;
        } else if (text_equal(*words, "--loadable")) {
            arguments->loadable = true;
        } else if (text_equal(*words, "--unity")) {
            arguments->unity = true;
        } else if (text_starts_with(*words, "-")) {
            return false;
        } else if (text_ends_with(*words, ".scope")) {
            keel_array_add(&arguments->scopes, *words);
        } else {
            keel_array_add(&arguments->inputs, *words);
        }
    }
    while (*words && *++words) {
        keel_array_add(&arguments->flags, *words);
    }
    return arguments->module && text_is_identifier(arguments->module) && arguments->output;
}

static void check_generated_include(const Source *source, const Model *model, const char *wanted) {
    for (size_t i = 0; i < source->own_includes.count; i++) {
        if (text_ends_with(text_format("/%s", source->own_includes.items[i]),
                           text_format("/%s", wanted))) {
            return;
        }
    }
    if (model->types.count + model->functions.count > 0) {
        const Notes *first = model->types.count > 0 ? &model->types.items[0].notes
                                                    : &model->functions.items[0].notes;
        report_error(first->marker->place,
                     "a header with markers must include its generated header; add "
                     "'#include \"%s\"' at its end",
                     wanted);
    }
}

static const char *make_escaped(const char *path) {
    KeelString escaped = keel_string(path);
    keel_string_replace(&escaped, "$", "$$");
    keel_string_replace(&escaped, "#", "\\#");
    keel_string_replace(&escaped, " ", "\\ ");
    return escaped.chars;
}

static void write_dependencies(const char *stem, const Texts *paths) {
    Output output = {0};
    output_line(&output, "%s.stamp: \\", make_escaped(stem));
    for (size_t i = 0; i < paths->count; i++) {
        output_line(&output, "  %s%s", make_escaped(paths->items[i]),
                    i + 1 < paths->count ? " \\" : "");
    }
    output_save(&output, text_format("%s.d", stem));
}

/// Outputs keep their dates when they do not change, so the build needs a file that never does.
static void write_stamp(const char *stem) {
    const char *path = text_format("%s.stamp", stem);
    FILE *stamp = fopen(path, "w");
    if (!stamp || fclose(stamp) != 0) {
        report_error((KeelPlace){.file = path}, "cannot write this file");
    }
}

static Job describe_job(const Arguments *arguments) {
    const char *input = arguments->inputs.items[0];
    const char *name = arguments->name ? arguments->name : keel_path_name(input);
    uint64_t hash = keel_hash_bytes(name, strlen(name), 0);
    return (Job){
        .module = arguments->module,
        .id = text_format("%016llx", (unsigned long long)hash),
        .input = keel_path_is_absolute(input) ? input : keel_path_absolute(input).chars,
        .header =
            arguments->header ? arguments->header : text_format("%s.gen.h", arguments->output),
        .source = text_format("%s.gen.c", arguments->output),
        .is_header = text_ends_with(input, ".h"),
    };
}

static Model read_marked_file(const Job *job, const Arguments *arguments, Source *source) {
    Texts flags = arguments->flags_file ? texts_read_lines(arguments->flags_file) : (Texts){0};
    keel_array_append(&flags, arguments->flags.items, arguments->flags.count);
    if (!source_parse(source, job->input, &flags)) {
        return (Model){0};
    }
    Model model = read_model(source, job->is_header);
    if (job->is_header) {
        const char *name = keel_path_name(job->input);
        const char *own = text_format("%.*s.gen.h", (int)strlen(name) - 2, name);
        check_generated_include(source, &model,
                                arguments->include_as ? arguments->include_as : own);
    }
    return model;
}

static void generate_file(const Arguments *arguments) {
    Job job = describe_job(arguments);
    KeelString text = {0};
    KeelError error;
    if (strpbrk(job.input, "\"\n")) {
        report_error((KeelPlace){.file = job.input},
                     "C cannot include a path with a quote or a line break; rename it");
    } else if (!keel_file_read(job.input, &text, &error)) {
        report_failure(&error);
    }
    Source source = {0};
    keel_array_add(&source.dependencies, job.input);
    bool is_parsed = arguments->unity || markers_may_be_in(&text);
    Model model = is_parsed ? read_marked_file(&job, arguments, &source) : (Model){0};
    if (!report_has_errors()) {
        write_files(&job, &model);
        module_write_names(&job, &model, text_format("%s.names", arguments->output));
        write_dependencies(arguments->output, &source.dependencies);
    }
    if (!report_has_errors() && arguments->unity) {
        file_scope_write(&source, job.input, text_format("%s.scope", arguments->output));
    }
}

int main(int count, char **words) {
    if (count == 2 && text_equal(words[1], "--help")) {
        fputs(usage, stdout);
        return 0;
    }
    Arguments arguments = {0};
    bool valid = count > 1 && parse_arguments(words + 2, &arguments);
    if (valid && text_equal(words[1], "file") && arguments.inputs.count == 1) {
        generate_file(&arguments);
    } else if (valid && text_equal(words[1], "module")) {
        file_scope_check(arguments.module, &arguments.scopes);
        module_write_entry(arguments.module, arguments.loadable, &arguments.inputs,
                           text_format("%s.gen.c", arguments.output));
    } else {
        fputs(usage, stderr);
        return EXIT_BAD_USAGE;
    }
    if (!report_has_errors()) {
        write_stamp(arguments.output);
    }
    return report_has_errors() ? EXIT_BAD_INPUT : 0;
}
