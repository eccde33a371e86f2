/// Loads a project's content: class defaults and assets.
#pragma once

#include <keel/object/asset.h>
#include <keel/serial/read.h>

KEEL_BEGIN_DECLARATIONS

/// Is told of one place that defined, replaced or patched an asset. `node` lasts for the call; for
/// a baked asset it is an object with a file and no members.
typedef void KeelAssetSourceVisitor(void *context, const KeelAsset *asset, const KeelNode *node);

/// The text that a JSON file is about to have.
typedef struct KeelContentDraft {
    const char *path; ///< The file need not exist.
    KeelString text;
} KeelContentDraft;

/// What to load. Everything is borrowed for the call.
typedef struct KeelContentDesc {
    void *outer; ///< The assets are made inside this object. Required.
    /// Every `.json`, `.csv`, `.tsv`, `.po` and `.baked` file in these, at any depth, holds assets.
    /// A folder need not exist. With `"$override"`, an asset changes one of its own folder or of an
    /// earlier one.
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
    /// Loaded after the folders, each like a folder of its own. These must exist.
    const char *const *files;
    size_t file_count;
    /// The class of a table's rows that have no `$type`. By default, the one that the header fits.
    const KeelType *table_type;
    /// If not null, it is called after a successful load, for each asset's sources in their order.
    KeelAssetSourceVisitor *visit_source;
    void *context; ///< Handed to `visit_source`.
    /// Read in place of their files. One that lies in no folder is loaded last.
    const KeelContentDraft *drafts;
    size_t draft_count;
    /// For an editor, on a heap of its own: a load that fails still changes the class defaults and
    /// visits the sources, of assets that have been read as far as they could be.
    bool keeps_faulty;
} KeelContentDesc;

/// Changes the class defaults of `outer`'s heap, then adds the assets to it. Both may refer to any
/// asset, new or already on the heap. Call it on the heap's thread.
///
/// On failure it adds every error to `errors`, which may be null, and returns false. No asset has
/// then been added and no default changed. Gameplay tags are registered once everything has been
/// read without an error, so that `keel_asset_validate` can match them; they stay if it objects.
KEEL_API bool keel_content_load(const KeelContentDesc *desc, KeelErrors *errors);

/// Whether a file of this name is loaded from a content folder. Any thread.
KEEL_API bool keel_content_is_file(const char *path);

/// The type that content means by `name`, which may be short or former; or null. Any thread.
KEEL_API const KeelType *keel_content_find_type(const char *name);

/// The field that content means by `name`, which may be a former one; or null. Any thread.
KEEL_API const KeelProperty *keel_content_find_field(const KeelType *type, const char *name);

/// The struct field that `meta.inline` names on the type or a base class; or null. Any thread.
KEEL_API const KeelProperty *keel_content_find_inline(const KeelType *type);

/// Whether content writes a map with such keys as an object, and not as pairs. Any thread.
KEEL_API bool keel_content_spells_as_key(const KeelType *type);

KEEL_END_DECLARATIONS
