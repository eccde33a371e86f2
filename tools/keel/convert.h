/// `keel convert`: rewrites a saved file in another format, with no project.
#pragma once

/// Takes the arguments after the command's name, ended by null. Returns the exit code.
int convert_perform(const char *const *arguments);
