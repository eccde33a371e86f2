/// Joins a module's files. Each leaves a list of its names, so joining them needs no parsing.
#pragma once

#include "writer.h"

/// The symbol of one file's `KeelDeclarations`.
const char *module_declarations_name(const char *module, const char *id);

/// Writes the list of what one file declares.
void module_write_names(const Job *job, const Model *model, const char *path);

/// Writes the module's entry point from its files' lists, unless they repeat a name.
void module_write_entry(const char *module, bool loadable, const Texts *name_lists,
                        const char *path);
