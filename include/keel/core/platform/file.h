/// Whole files, folders and file locks. Paths are UTF-8.
///
/// Every function here may be called from any thread. One that fails returns false or null, fills
/// `error` (which may be null) with the path in `error->file`, and leaves its outputs as they were.
#pragma once

#include <keel/core/error.h>
#include <keel/core/string.h>

KEEL_BEGIN_DECLARATIONS

/// The most bytes that are read from one file: 1 GiB.
#define KEEL_FILE_MAX_SIZE ((size_t)1 << 30)

/// Replaces `contents`, a valid string, with the file's bytes. Its `chars` are then never null.
///
/// A file above `KEEL_FILE_MAX_SIZE` or the memory budget is refused before it is read.
KEEL_API bool keel_file_read(const char *path, KeelString *contents, KeelError *error);

/// Like `keel_file_read`, but drops a byte-order mark, and converts UTF-16 to UTF-8.
KEEL_API bool keel_file_read_text(const char *path, KeelString *contents, KeelError *error);

/// Does that to `text`, the bytes of the file at `path`, which is for messages and may be null.
KEEL_API bool keel_file_decode_text(KeelString *text, const char *path, KeelError *error);

/// Like `keel_file_read`, for up to `size` bytes from `offset` on; fewer where the file ends.
KEEL_API bool keel_file_read_part(const char *path, uint64_t offset, size_t size,
                                  KeelString *contents, KeelError *error);

/// Replaces the file atomically and durably: after a crash it is either the old or the new one.
///
/// It follows symbolic links and keeps permissions. Devices and pipes are simply written to.
/// A read-only file is refused.
KEEL_API bool keel_file_write(const char *path, const void *data, size_t size, KeelError *error);

/// Like `keel_file_write`, but leaves a file with these very bytes untouched.
KEEL_API bool keel_file_write_if_changed(const char *path, const void *data, size_t size,
                                         KeelError *error);

/// Removes a file. One that does not exist is no error.
KEEL_API bool keel_file_remove(const char *path, KeelError *error);

/// Lets those who may read a file run it.
KEEL_API bool keel_file_make_executable(const char *path, KeelError *error);

/// Whether `path` leads to something other than a folder.
KEEL_API bool keel_file_exists(const char *path);

/// When `path` was last changed, in nanoseconds since 1970; 0 if it leads to nothing.
KEEL_API uint64_t keel_file_modified_time(const char *path);

/// Whether `path` leads to a folder.
KEEL_API bool keel_folder_exists(const char *path);

/// Makes a folder and its missing parents. One that exists is no error.
KEEL_API bool keel_folder_create(const char *path, KeelError *error);

/// Removes a folder if it is empty, and tells whether it did.
KEEL_API bool keel_folder_remove_empty(const char *path);

/// Appends the names in a folder, without "." and "..", sorted by their bytes.
KEEL_API bool keel_folder_list(const char *path, KeelStrings *names, KeelError *error);

/// Appends the paths, which start with `path`, of the files at any depth that end in `suffix`.
///
/// They are sorted by their bytes. Names that start with a dot are skipped. Symbolic links are
/// followed, but no folder is entered twice. A null or empty `suffix` matches every file.
KEEL_API bool keel_folder_find_files(const char *path, const char *suffix, KeelStrings *paths,
                                     KeelError *error);

/// A lock between processes. The system releases it when its process ends.
typedef struct KeelFileLock KeelFileLock;

/// Makes the file if need be, and waits until nobody else has locked it.
KEEL_API KeelFileLock *keel_file_lock(const char *path, KeelError *error);

/// Releases and frees a lock. Null is ignored.
KEEL_API void keel_file_unlock(KeelFileLock *lock);

KEEL_END_DECLARATIONS
