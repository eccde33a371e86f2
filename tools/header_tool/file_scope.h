/// Finds the names that two `.c` files may share only while they are compiled apart.
#pragma once

#include "source.h"

/// Writes the list of a file's `static` names, and of the types and enum values that it defines.
void file_scope_write(const Source *source, const char *input, const char *path);

/// Reports each name that is in two of the lists. A compiler would merge some without a word.
void file_scope_check(const char *module, const Texts *lists);
