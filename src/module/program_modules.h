/// The modules that are part of the running program.
#pragma once

#include <keel/module/modules.h>

/// The linked or built-in module of that name, or null.
const KeelModuleDesc *keel_program_find_module(const char *name);

/// How many modules `keel_modules_link_program` was given.
size_t keel_program_dependency_count(void);

/// The position of a module among those, or `KEEL_NOT_FOUND`.
size_t keel_program_dependency_position(const char *name);
