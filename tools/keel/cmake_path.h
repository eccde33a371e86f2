/// CMake and Ninja read some characters of a path as syntax, however they are quoted.
#pragma once

#include <keel/core/error.h>
#include <keel/core/string.h>

/// Refuses a path with such a character.
bool cmake_path_check(const char *path, KeelError *error);

/// Sets `path` to an absolute path of `folder` that CMake can use: its own if possible, and
/// otherwise a symbolic link in the user's cache folder.
bool cmake_path_of_folder(const char *folder, KeelString *path, KeelError *error);
