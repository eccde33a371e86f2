/// Bakes assets into one binary file, which `keel_content_load` reads in place of their sources.
#pragma once

#include <keel/object/asset.h>

KEEL_BEGIN_DECLARATIONS

/// Replaces the file at `path`, atomically, with the values of `assets` and a schema of their
/// types.
///
/// Other assets that they refer to are stored as ids. On failure it returns false, fills `error`,
/// which may be null, and leaves the file as it was. Call it on the thread of the assets' heap.
KEEL_API bool keel_assets_bake(const KeelAsset *const *assets, size_t count, const char *path,
                               KeelError *error);

KEEL_END_DECLARATIONS
