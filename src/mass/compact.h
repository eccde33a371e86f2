/// Merges chunks that destruction has left sparse.
#pragma once

#include "mass/storage.h"

/// Every so many frames. It goes by their number, so storage order stays a matter of history.
#define COMPACTION_INTERVAL 16

/// Empties chunks that are under half full into others of their group.
void keel_storage_compact(Storage *storage);
