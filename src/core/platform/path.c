#include <keel/core/platform/path.h>

#include <keel/core/platform/process.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool keel_path_is_absolute(const char *path) {
    return path[0] == '/';
}

/// The length without trailing separators. The root keeps its own.
static size_t trimmed_length(const char *path, size_t length) {
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    return length;
}

static void append_part(KeelString *path, const char *part, size_t length) {
    if (!keel_string_ends_with(path, "/")) {
        keel_string_append_char(path, '/');
    }
    keel_string_append_bytes(path, part, length);
}

KeelString keel_path_join(const char *folder, const char *name) {
    if (!folder || !folder[0] || keel_path_is_absolute(name)) {
        return keel_string(name);
    }
    KeelString path = keel_string_from(folder, trimmed_length(folder, strlen(folder)));
    append_part(&path, name, strlen(name));
    return path;
}

KeelString keel_path_parent(const char *path) {
    size_t length = trimmed_length(path, strlen(path));
    while (length > 0 && path[length - 1] != '/') {
        length--;
    }
    return length > 0 ? keel_string_from(path, trimmed_length(path, length)) : keel_string(".");
}

const char *keel_path_name(const char *path) {
    const char *separator = strrchr(path, '/');
    return separator ? separator + 1 : path;
}

/// Moves `path`, which is absolute and resolved, on by one part.
static void follow_part(KeelString *path, const char *part, size_t length) {
    char resolved[PATH_MAX];
    if (length == 2 && part[0] == '.' && part[1] == '.') {
        KeelString parent = keel_path_parent(path->chars);
        keel_string_free(path);
        *path = parent;
    } else if (length > 1 || (length == 1 && part[0] != '.')) {
        append_part(path, part, length);
        if (realpath(path->chars, resolved)) {
            keel_string_set(path, resolved);
        }
    }
}

KeelString keel_path_absolute(const char *path) {
    char working_folder[PATH_MAX];
    if (!keel_path_is_absolute(path) && !getcwd(working_folder, sizeof working_folder)) {
        // The working folder is gone. Any other base would name somebody else's file.
        return keel_string(path);
    }
    KeelString absolute = keel_string(keel_path_is_absolute(path) ? "/" : working_folder);
    while (*path) {
        size_t length = strcspn(path, "/");
        follow_part(&absolute, path, length);
        path += length + (path[length] == '/');
    }
    return absolute;
}

KeelString keel_path_of_executable(void) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return keel_string_from(path, length > 0 && length < PATH_MAX ? (size_t)length : 0);
}

KeelString keel_path_of_user_data(void) {
    const char *data = keel_environment_get("XDG_DATA_HOME"), *home = keel_environment_get("HOME");
    if (data && keel_path_is_absolute(data)) {
        return keel_string(data);
    }
    return home && home[0] ? keel_path_join(home, ".local/share") : keel_path_absolute(".");
}
