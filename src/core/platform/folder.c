#include <keel/core/platform/file.h>

#include "core/platform/system_error.h"

#include <keel/core/platform/path.h>

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool keel_folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/// Returns 0 or an `errno` value.
static int create_one(const char *path) {
    if (mkdir(path, 0777) == 0) {
        return 0;
    }
    int failure = errno == EEXIST ? ENOTDIR : errno;
    return keel_folder_exists(path) ? 0 : failure;
}

bool keel_folder_create(const char *path, KeelError *error) {
    KeelString prefix = keel_string(path);
    int failure = 0;
    for (size_t end = 1; end < prefix.length && !failure; end++) {
        if (prefix.chars[end] == '/') {
            prefix.chars[end] = '\0';
            failure = create_one(prefix.chars);
            prefix.chars[end] = '/';
        }
    }
    keel_string_free(&prefix);
    if (!failure) {
        failure = create_one(path);
    }
    return !failure || keel_fail_system(error, failure, path, "cannot make the folder");
}

bool keel_folder_remove_empty(const char *path) {
    return rmdir(path) == 0;
}

static int compare_strings(const void *a, const void *b) {
    return keel_string_compare(a, b);
}

/// Consumes `found`.
static void append_sorted(KeelStrings *list, KeelStrings *found) {
    keel_array_sort(found, compare_strings);
    keel_array_append(list, found->items, found->count);
    keel_array_free(found);
}

static struct dirent *next_entry(DIR *folder) {
    errno = 0;
    return readdir(folder);
}

bool keel_folder_list(const char *path, KeelStrings *names, KeelError *error) {
    DIR *folder = opendir(path);
    if (!folder) {
        return keel_fail_system(error, errno, path, "cannot open the folder");
    }
    KeelStrings found = {0};
    for (struct dirent *entry = next_entry(folder); entry; entry = next_entry(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            keel_array_add(&found, keel_string(entry->d_name));
        }
    }
    int failure = errno;
    closedir(folder);
    if (failure) {
        keel_strings_free(&found);
        return keel_fail_system(error, failure, path, "cannot read the folder");
    }
    append_sorted(names, &found);
    return true;
}

typedef struct FolderId {
    dev_t device;
    ino_t inode;
} FolderId;

typedef struct Search {
    const char *suffix;
    KeelStrings found;
    KEEL_ARRAY(FolderId) entered;
    KeelError *error;
} Search;

/// Notes that the search enters a folder. Returns false if it has been there before.
static bool enter(Search *search, const struct stat *status) {
    for (size_t i = 0; i < search->entered.count; i++) {
        FolderId other = search->entered.items[i];
        if (other.device == status->st_dev && other.inode == status->st_ino) {
            return false;
        }
    }
    keel_array_add(&search->entered, (FolderId){status->st_dev, status->st_ino});
    return true;
}

static bool search_folder(Search *search, const char *folder);

static bool search_entry(Search *search, const KeelString *path) {
    struct stat status;
    if (stat(path->chars, &status) != 0) {
        // A dangling link counts as a file, so that whoever wants it learns that it is broken.
        if (errno != ENOENT && errno != ELOOP) {
            return keel_fail_system(search->error, errno, path->chars, "cannot examine the file");
        }
    } else if (S_ISDIR(status.st_mode)) {
        return !enter(search, &status) || search_folder(search, path->chars);
    }
    if (keel_string_ends_with(path, search->suffix)) {
        keel_array_add(&search->found, keel_string_copy(path));
    }
    return true;
}

static bool search_folder(Search *search, const char *folder) {
    KeelStrings names = {0};
    bool succeeded = keel_folder_list(folder, &names, search->error);
    for (size_t i = 0; i < names.count && succeeded; i++) {
        if (names.items[i].chars[0] != '.') {
            KeelString path = keel_path_join(folder, names.items[i].chars);
            succeeded = search_entry(search, &path);
            keel_string_free(&path);
        }
    }
    keel_strings_free(&names);
    return succeeded;
}

bool keel_folder_find_files(const char *path, const char *suffix, KeelStrings *paths,
                            KeelError *error) {
    Search search = {.suffix = suffix, .error = error};
    struct stat status;
    if (stat(path, &status) == 0) {
        enter(&search, &status);
    }
    bool succeeded = search_folder(&search, path);
    if (succeeded) {
        append_sorted(paths, &search.found);
    }
    keel_strings_free(&search.found);
    keel_array_free(&search.entered);
    return succeeded;
}
