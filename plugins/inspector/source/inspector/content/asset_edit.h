/// Applies an edit of an asset's value to the text that writes it.
#pragma once

#include "values/edit.h"

#include <keel/object/asset.h>

/// `asset` was loaded from the one at `index` of `text`. On failure the text may be half changed.
bool asset_edit(Request *request, KeelString *text, size_t index, KeelAsset *asset,
                const Edit *edit);
