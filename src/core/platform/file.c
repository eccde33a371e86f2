#include <keel/core/platform/file.h>

#include "core/platform/descriptor.h"
#include "core/platform/system_error.h"

#include <keel/core/memory.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_too_large(KeelError *error, const char *path, size_t limit) {
    return keel_fail_at(error, KEEL_ERROR_LIMIT, (KeelPlace){.file = path},
                        "the file is larger than the limit of %zu bytes; split it", limit);
}

static size_t size_limit(void) {
    size_t budget = keel_memory_budget();
    return budget < KEEL_FILE_MAX_SIZE ? budget : KEEL_FILE_MAX_SIZE;
}

static bool read_open_file(int descriptor, const char *path, KeelString *bytes, KeelError *error) {
    size_t limit = size_limit();

    // The size is only a hint: a pipe has none, and a file may grow while it is read.
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > limit) {
            return fail_too_large(error, path, limit);
        }
        keel_string_reserve(bytes, (size_t)status.st_size + 1);
    }
    int failure = keel_descriptor_read_all(descriptor, bytes, limit);
    if (failure) {
        return keel_fail_system(error, failure, path, "cannot read the file");
    }
    return bytes->length <= limit || fail_too_large(error, path, limit);
}

bool keel_file_read(const char *path, KeelString *contents, KeelError *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return keel_fail_system(error, errno, path, "cannot open the file");
    }
    KeelString bytes = {0};
    bool has_read = read_open_file(descriptor, path, &bytes, error);
    close(descriptor);
    if (!has_read) {
        keel_string_free(&bytes);
        return false;
    }
    keel_string_free(contents);
    *contents = bytes;
    return true;
}

static bool read_open_part(int descriptor, const char *path, uint64_t offset, size_t size,
                           KeelString *bytes, KeelError *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return keel_fail_system(error, errno, path, "cannot read the file");
    }
    uint64_t left = offset < (uint64_t)status.st_size ? (uint64_t)status.st_size - offset : 0;
    size = size < left ? size : (size_t)left;
    if (size > size_limit()) {
        return fail_too_large(error, path, size_limit());
    }
    keel_string_reserve(bytes, size);
    for (ssize_t count = -1; count != 0 && bytes->length < size;) {
        count = pread(descriptor, bytes->chars + bytes->length, size - bytes->length,
                      (off_t)(offset + bytes->length));
        if (count < 0 && errno != EINTR) {
            return keel_fail_system(error, errno, path, "cannot read the file");
        }
        bytes->length += count > 0 ? (size_t)count : 0;
    }
    bytes->chars[bytes->length] = '\0';
    return true;
}

bool keel_file_read_part(const char *path, uint64_t offset, size_t size, KeelString *contents,
                         KeelError *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return keel_fail_system(error, errno, path, "cannot open the file");
    }
    KeelString bytes = {0};
    bool has_read = read_open_part(descriptor, path, offset, size, &bytes, error);
    close(descriptor);
    keel_string_free(has_read ? contents : &bytes);
    if (has_read) {
        *contents = bytes;
    }
    return has_read;
}

bool keel_file_remove(const char *path, KeelError *error) {
    return unlink(path) == 0 || errno == ENOENT ||
           keel_fail_system(error, errno, path, "cannot remove the file");
}

bool keel_file_make_executable(const char *path, KeelError *error) {
    struct stat status;
    return (stat(path, &status) == 0 &&
            chmod(path, (status.st_mode & 07777) | (status.st_mode & 0444) >> 2) == 0) ||
           keel_fail_system(error, errno, path, "cannot make the file executable");
}

bool keel_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

uint64_t keel_file_modified_time(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    // Reproducible archives date their files 1970, and 0 would say that they do not exist.
    if (status.st_mtim.tv_sec <= 0) {
        return 1;
    }
    return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

struct KeelFileLock {
    int descriptor;
};

KeelFileLock *keel_file_lock(const char *path, KeelError *error) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        keel_fail_system(error, errno, path, "cannot open the lock file");
        return NULL;
    }
    while (flock(descriptor, LOCK_EX) != 0) {
        if (errno != EINTR) {
            keel_fail_system(error, errno, path, "cannot lock the file");
            close(descriptor);
            return NULL;
        }
    }
    KeelFileLock *lock = KEEL_NEW(KeelFileLock);
    lock->descriptor = descriptor;
    return lock;
}

void keel_file_unlock(KeelFileLock *lock) {
    if (lock) {
        // Closing alone would leave it locked by any child that was forked meanwhile.
        flock(lock->descriptor, LOCK_UN);
        close(lock->descriptor);
        keel_free(lock);
    }
}
