/// Turns a project's descriptors into calls of `keel_add_module` and its like.
#pragma once

#include "options.h"

#include <keel/module/project.h>

/// Writes the calls to `path`, unless it already holds them. The project's paths must be absolute,
/// and `folder` is its own.
bool build_script_write(const KeelProject *project, const char *folder, const Options *options,
                        const char *path, KeelError *error);

/// The target that gathers an application for packaging, or with null the game. The caller frees
/// it.
KeelString build_script_bundle_target(const KeelProjectModule *program);
