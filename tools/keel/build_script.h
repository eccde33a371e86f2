/// Turns a project's descriptors into calls of `keel_add_module`.
#pragma once

#include <keel/module/project.h>

/// Writes the calls to `path`, unless it already holds them. The project's paths must be absolute.
bool build_script_write(const KeelProject *project, const char *path, KeelError *error);
