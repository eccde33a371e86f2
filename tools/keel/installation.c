#include "installation.h"

#include <keel/core/platform/path.h>

KeelString installation_path(const char *part) {
    KeelString command = keel_path_of_executable();
    KeelString bin = keel_path_parent(keel_string_chars(&command));
    KeelString path = keel_path_parent(bin.chars);
    if (part[0]) {
        keel_string_append_format(&path, "/%s", part);
    }
    keel_string_free(&bin);
    keel_string_free(&command);
    return path;
}
