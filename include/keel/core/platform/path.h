/// Paths as text. The caller owns each `KeelString` that is returned.
///
/// Every function here may be called from any thread.
#pragma once

#include <keel/core/string.h>

KEEL_BEGIN_DECLARATIONS

/// `folder/name`, with one separator. It is `name` alone if that is absolute or `folder` is empty.
KEEL_API KeelString keel_path_join(const char *folder, const char *name);

/// The path from the root, without "." and "..". Links are resolved as far as the path exists.
KEEL_API KeelString keel_path_absolute(const char *path);

/// The path without its last part: "a/b" gives "a", "a" gives ".", and "/a" gives "/".
KEEL_API KeelString keel_path_parent(const char *path);

/// What follows the last separator. It points into `path`.
KEEL_API const char *keel_path_name(const char *path);

/// Whether the path means the same in every working folder.
KEEL_API bool keel_path_is_absolute(const char *path);

/// The absolute path of the running program; empty if the system does not tell.
KEEL_API KeelString keel_path_of_executable(void);

/// The folder in which programs keep this user's data: `$XDG_DATA_HOME`, or `~/.local/share`. For a
/// user with no home it is the working folder.
KEEL_API KeelString keel_path_of_user_data(void);

KEEL_END_DECLARATIONS
