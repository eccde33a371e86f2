/// Brings a project's libraries up to date, in its `build/` folder.
#pragma once

#include <keel/module/modules.h>

/// A project that is built and loaded.
typedef struct BuiltProject {
    KeelProject *project;
    KeelModules *modules; ///< Registered, and not started.
    KeelString libraries;
    KeelString engine_plugins;
} BuiltProject;

/// Checks the descriptors, builds what changed and loads the modules. It logs each fault, and says
/// nothing if there was nothing to do. Free zeroed `built` afterwards, even on failure.
bool build_project(const char *folder, bool debug, BuiltProject *built);

void built_project_free(BuiltProject *built);
