/// Brings a project's libraries up to date, in its `build/` folder.
#pragma once

#include "options.h"

#include <keel/core/platform/file.h>
#include <keel/module/modules.h>

/// A project that is built.
typedef struct BuiltProject {
    KeelProject *project;
    const KeelProjectModule *program; ///< The application that was asked for, or null for the game.
    KeelModules *modules; ///< Registered and not started; null unless the game runs in the command.
    KeelFileLock *lock;   ///< Without `modules`, it keeps other builds from changing the output.
    KeelString output;    ///< The build's folder.
    KeelString libraries;
    KeelString engine_plugins;
} BuiltProject;

/// Checks the descriptors, builds what changed and loads the modules. It logs each fault, and says
/// nothing if there was nothing to do. Free zeroed `built` afterwards, even on failure.
bool build_project(const Options *options, BuiltProject *built);

/// Builds what has changed since, new and removed files too. Any thread.
bool build_again(const Options *options, const BuiltProject *built, KeelError *error);

void built_project_free(BuiltProject *built);
