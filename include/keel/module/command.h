/// What a plugin needs to add a subcommand to `keel`. docs/projects.md shows how.
#pragma once

#include <keel/module/project.h>

KEEL_BEGIN_DECLARATIONS

/// One use of a subcommand. Everything is borrowed for the call.
typedef struct KeelCommandCall {
    const char *const *arguments; ///< Those after the subcommand's name, ended by null.
    /// The project whose folder is among the arguments, or else that of the working folder; or
    /// null. It is built, and its modules are registered but not started.
    const KeelProject *project;
    const char *project_argument; ///< The one of `arguments` that names it, or null.
    /// The folder of its modules' libraries, or null. With the project's `origin`, it is what a
    /// command needs to create an engine.
    const char *libraries;
} KeelCommandCall;

/// Performs a subcommand on the main thread, and gives the exit code: 0 for success, 1 for bad
/// input, 2 for bad usage. A module exports it as `keel_command_<name>`.
typedef int KeelSubcommandFunction(const KeelCommandCall *call);

KEEL_END_DECLARATIONS
