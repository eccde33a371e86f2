/// Keeps a copy of a save that holds more than the game got out of it, before that is replaced.
#pragma once

#include <keel/engine/engine.h>

/// Notes that the file was refused, or that loading it lost values. The engine may be null.
void keel_save_backup_require(KeelEngine *engine, const char *path);

/// Copies the file if it has been noted, which it then no longer is. The engine may be null.
bool keel_save_backup_make(KeelEngine *engine, const char *path, KeelError *error);
