/// Makes a project from the starter sample.
#pragma once

#include <keel/core/error.h>

/// Fills `folder`, which must be missing or hold only hidden files. It overwrites nothing.
bool new_project(const char *folder, KeelError *error);
