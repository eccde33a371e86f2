#include "cmake_path.h"

#include "build_tool.h"

#include <keel/core/hash.h>
#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/core/platform/process.h>

#include <inttypes.h>
#include <string.h>

bool cmake_path_check(const char *path, KeelError *error) {
    const char *unusable = strpbrk(path, ";\"'&\\|$#[]<>*?^`\t\r\n");
    return !unusable ||
           keel_fail_at(error, KEEL_ERROR_INVALID, (KeelPlace){.file = path},
                        "CMake and Ninja cannot build with %c in this path; rename it", *unusable);
}

/// Empty if the user has no cache folder.
static KeelString links_folder(void) {
    const char *cache = keel_environment_get("XDG_CACHE_HOME");
    if (cache && keel_path_is_absolute(cache)) {
        return keel_path_join(cache, "keel/links");
    }
    const char *home = keel_environment_get("HOME");
    return home && keel_path_is_absolute(home) ? keel_path_join(home, ".cache/keel/links")
                                               : (KeelString){0};
}

static bool leads_to(const char *link, const KeelString *target) {
    KeelString resolved = keel_path_absolute(link);
    bool leads = keel_string_equal(&resolved, target);
    keel_string_free(&resolved);
    return leads;
}

static bool make_link(const KeelString *target, KeelString *link, KeelError *error) {
    if (!keel_folder_create(link->chars, error)) {
        return false;
    }
    keel_string_append_format(link, "/%016" PRIx64,
                              keel_hash_bytes(target->chars, target->length, 0));
    // Another run may make the same link at the same moment, so only the outcome counts.
    if (!leads_to(link->chars, target)) {
        build_tool_run(ARGUMENTS("cmake", "-E", "create_symlink", target->chars, link->chars),
                       error);
    }
    return leads_to(link->chars, target);
}

bool cmake_path_of_folder(const char *folder, KeelString *path, KeelError *error) {
    *path = keel_path_absolute(folder);
    if (cmake_path_check(path->chars, error)) {
        return true;
    }
    KeelString target = *path;
    *path = links_folder();
    bool linked =
        path->length > 0 && cmake_path_check(path->chars, error) && make_link(&target, path, error);
    keel_string_free(&target);
    return linked;
}
