#include <keel/core/platform/file.h>

#include "core/platform/descriptor.h"
#include "core/platform/system_error.h"

#include <keel/core/platform/path.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The functions that return `int` give 0 or an `errno` value.

enum {
    MAX_LINKS = 40
};

/// Follows `path` to the file that it names, even if that does not exist yet.
static int follow_links(KeelString *path) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(keel_string_chars(path), target, sizeof target - 1);
        if (length < 0) {
            return 0;
        }
        target[length] = '\0';
        KeelString folder = keel_path_parent(path->chars);
        keel_string_free(path);
        *path = keel_path_join(folder.chars, target);
        keel_string_free(&folder);
    }
    return ELOOP;
}

/// Makes a new file in `folder`. The dot hides it from searches, should a crash leave it behind.
static int open_temporary(const char *folder, mode_t mode, KeelString *path) {
    static uint32_t counter;
    for (;;) {
        keel_string_clear(path);
        keel_string_append_format(path, "%s/.keel-%ld-%u.tmp", folder, (long)getpid(),
                                  __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED));
        int descriptor = open(path->chars, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
}

/// Only some users and file systems allow this, and the data matters more.
static void try_to_copy_permissions(int descriptor, const struct stat *old) {
    bool has_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & (has_owner ? 07777 : 0777));
}

static int write_durably_and_close(int descriptor, const void *data, size_t size) {
    int failure = keel_descriptor_write_all(descriptor, data, size);
    if (!failure && fsync(descriptor) != 0 && errno != EINVAL) {
        failure = errno;
    }
    if (close(descriptor) != 0 && !failure) {
        failure = errno;
    }
    return failure;
}

/// Makes a rename survive a power cut, on the file systems that offer it.
static void flush_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static int replace_in_folder(const char *folder, const char *target, const struct stat *old,
                             const void *data, size_t size) {
    KeelString temporary = {0};
    int descriptor = open_temporary(folder, old ? old->st_mode & 0777 : 0666, &temporary);
    int failure = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        if (old) {
            try_to_copy_permissions(descriptor, old);
        }
        failure = write_durably_and_close(descriptor, data, size);
        if (!failure && rename(temporary.chars, target) != 0) {
            failure = errno;
        }
        if (failure) {
            unlink(temporary.chars);
        } else {
            flush_folder(folder);
        }
    }
    keel_string_free(&temporary);
    return failure;
}

static int replace(const char *path, const struct stat *old, const void *data, size_t size) {
    KeelString target = keel_string(path);
    int failure = follow_links(&target);
    if (!failure) {
        const char *file = keel_string_chars(&target);
        KeelString folder = keel_path_parent(file);
        failure = replace_in_folder(folder.chars, file, old, data, size);
        keel_string_free(&folder);
    }
    keel_string_free(&target);
    return failure;
}

static int write_in_place(const char *path, const void *data, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    int failure = keel_descriptor_write_all(descriptor, data, size);
    close(descriptor);
    return failure;
}

/// These names lead to a file when output is redirected, and replacing it would lose the rest.
static FILE *standard_stream(const char *path) {
    if (strcmp(path, "/dev/stdout") == 0) {
        return stdout;
    }
    return strcmp(path, "/dev/stderr") == 0 ? stderr : NULL;
}

static int write_file(const char *path, const void *data, size_t size) {
    FILE *stream = standard_stream(path);
    if (stream) {
        fflush(stream);
        return keel_descriptor_write_all(fileno(stream), data, size);
    }
    struct stat old;
    if (stat(path, &old) != 0) {
        return errno == ENOENT ? replace(path, NULL, data, size) : errno;
    }
    if (!S_ISREG(old.st_mode)) {
        return write_in_place(path, data, size);
    }
    // A rename would succeed over a file that its owner has made read-only.
    return access(path, W_OK) == 0 ? replace(path, &old, data, size) : errno;
}

bool keel_file_write(const char *path, const void *data, size_t size, KeelError *error) {
    int failure = write_file(path, data, size);
    return !failure || keel_fail_system(error, failure, path, "cannot write the file");
}

static bool holds_already(const char *path, const void *data, size_t size) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (uint64_t)status.st_size != size) {
        return false;
    }
    KeelString old = {0};
    bool is_same = keel_file_read(path, &old, NULL) && old.length == size &&
                   (size == 0 || memcmp(old.chars, data, size) == 0);
    keel_string_free(&old);
    return is_same;
}

bool keel_file_write_if_changed(const char *path, const void *data, size_t size, KeelError *error) {
    return holds_already(path, data, size) || keel_file_write(path, data, size, error);
}
