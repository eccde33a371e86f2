/// Finds and reads the modules of a project and its plugins.
#pragma once

#include "module/descriptor.h"

/// Adds the modules in `folder/source` to the project. `plugin` is null for the project's own. Each
/// depends on the modules of `needed_plugins`, which must have been read before.
void keel_module_descriptors_read(ProjectReader *reader, const char *folder, const char *plugin,
                                  const KeelMentions *needed_plugins);

/// Once all are read, checks what the modules depend on and puts them in order.
void keel_module_descriptors_resolve(ProjectReader *reader);
