/// Turns a built project into a folder that runs without Keel.
#pragma once

#include "build.h"

/// Completes the bundle that the build gathered, has the game check it, and delivers it to
/// `options->out`. Until all that has passed, the folder is not touched.
bool package_write(const Options *options, const BuiltProject *built, KeelError *error);
