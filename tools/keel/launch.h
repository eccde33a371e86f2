/// Hands the process over to an application, or to a monolithic game.
#pragma once

#include "build.h"

/// Refuses a game's arguments for an application and the reverse, and a game that is not there.
bool launch_check(const Options *options, const BuiltProject *built, KeelError *error);

/// Becomes the program that was built. It returns only on failure.
bool launch(const Options *options, const BuiltProject *built, KeelError *error);
