#include "convert.h"

#include "exit_code.h"

#include <keel/core/log.h>
#include <keel/serial/archive.h>

#include <stdio.h>
#include <string.h>

static int print_help(void) {
    puts("usage: keel convert IN OUT\n\n"
         "  rewrite a saved file in another format; it needs no project\n\n"
         "  IN                      a file that Keel saved, in any of its formats\n"
         "  OUT                     the file to make or replace: .keel, .json or .xml");
    return EXIT_DONE;
}

static int refuse_usage(const KeelError *error) {
    keel_error_log(error);
    keel_log(KEEL_LOG_INFO, "see `keel convert --help`");
    return EXIT_BAD_USAGE;
}

static bool convert(const char *from, const char *to, KeelError *error) {
    KeelArchive *archive = keel_archive_load(from, error);
    const KeelChanges *skipped = archive ? keel_archive_skipped(archive) : NULL;
    for (size_t i = 0; skipped && i < skipped->count; i++) {
        keel_log_at(KEEL_LOG_WARNING, from, 0, 0, "%s", skipped->items[i].text.chars);
    }
    bool ok = archive && keel_archive_save(archive, to, KEEL_FORMAT_AUTO, error);
    keel_archive_free(archive);
    return ok;
}

int convert_perform(const char *const *arguments) {
    KeelError error;
    size_t count = 0;
    for (; arguments[count]; count++) {
        if (strcmp(arguments[count], "--help") == 0 || strcmp(arguments[count], "-h") == 0) {
            return print_help();
        }
        if (strncmp(arguments[count], "--", 2) == 0) {
            keel_fail(&error, KEEL_ERROR_NOT_FOUND, "there is no flag %s", arguments[count]);
            return refuse_usage(&error);
        }
    }
    if (count != 2) {
        keel_fail(&error, KEEL_ERROR_INVALID, "name the file to read and the file to write");
        return refuse_usage(&error);
    }
    if (keel_format_of_path(arguments[1], &error) == KEEL_FORMAT_AUTO) {
        return refuse_usage(&error);
    }
    if (!convert(arguments[0], arguments[1], &error)) {
        keel_error_log(&error);
        return EXIT_BAD_INPUT;
    }
    return EXIT_DONE;
}
