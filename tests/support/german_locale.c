#include "support/german_locale.h"

#include "support/test.h"

#include <keel/core/platform/process.h>

#include <locale.h>
#include <stdlib.h>

bool test_use_german_locale(void) {
    if (setlocale(LC_ALL, "de_DE.UTF-8")) {
        return true;
    }
    // Latin-1, because it builds several times faster than UTF-8.
    const char *folder = test_folder();
    const char *arguments[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", NULL};
    int exit_code;
    keel_process_run(&(KeelProcessDesc){.arguments = arguments, .folder = folder}, &exit_code,
                     NULL);
    setenv("LOCPATH", folder, 1);
    bool found = setlocale(LC_ALL, "de_DE") != NULL;
    unsetenv("LOCPATH");
    if (!found) {
        print_message("this test needs a German locale; install the package \"locales\"\n");
    }
    return found;
}
