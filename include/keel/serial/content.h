/// Loads a project's content: class defaults and assets.
#pragma once

#include <keel/serial/read.h>

KEEL_BEGIN_DECLARATIONS

/// What to load. Everything is borrowed for the call.
typedef struct KeelContentDesc {
    void *outer; ///< The assets are made inside this object. Required.
    /// Every `.json` file in these, at any depth, holds an asset or an array of them. A folder
    /// need not exist.
    const char *const *folders;
    size_t folder_count;
    /// Class defaults by class, as in `{"Volcano": {"damage": 50}}`; or null.
    const KeelNode *defaults;
    /// Class defaults as `Volcano.damage=50`, applied in order after `defaults`.
    const char *const *settings;
    size_t setting_count;
    /// These assets take the place of all that earlier loads gave. One with the same class and id
    /// keeps its address and its ignored fields; the others can no longer be found.
    bool replace;
} KeelContentDesc;

/// Changes the class defaults of `outer`'s heap, then adds the assets to it. Both may refer to any
/// asset, new or already on the heap. Call it on the heap's thread.
///
/// On failure it adds every error to `errors`, which may be null, and returns false. No asset has
/// then been added and no default changed. Gameplay tags are registered once everything has been
/// read without an error, so that `keel_asset_validate` can match them; they stay if it objects.
KEEL_API bool keel_content_load(const KeelContentDesc *desc, KeelErrors *errors);

KEEL_END_DECLARATIONS
