/// Writes assets as a table for spreadsheets, which `keel_content_load` reads back.
#pragma once

#include <keel/object/asset.h>

KEEL_BEGIN_DECLARATIONS

/// A header of field names and a row for each asset, in UTF-8 with a byte-order mark. `separator`
/// is a comma, a semicolon or a tab. No cell is a formula. The caller frees the result. Call it on
/// the thread of the assets' heap.
KEEL_API KeelString keel_assets_to_table(const KeelAsset *const *assets, size_t count,
                                         char separator);

KEEL_END_DECLARATIONS
