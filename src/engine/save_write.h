/// Copies a world, or a whole game, into an archive, and writes that.
#pragma once

#include "engine/save_residents.h"

#include <keel/engine/save.h>
#include <keel/serial/archive.h>

/// The caller frees the archive. `SCOPE_GAME` is for an engine's current world. Null on failure.
KeelArchive *keel_save_capture(KeelWorld *world, Scope scope, const KeelSaveDesc *desc,
                               KeelError *error);

/// Delivers an archive as `desc` says, and frees it. Any thread.
bool keel_save_deliver(KeelArchive *archive, const KeelSaveDesc *desc, KeelError *error);
