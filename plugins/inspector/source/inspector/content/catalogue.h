/// All the content as it would be with the drafts, loaded apart from the game. It lasts one
/// request.
#pragma once

#include "request.h"
#include "values/slot.h"

#include <keel/engine/tools.h>

typedef struct Entry {
    const KeelNode *node; ///< Null in a table or a baked file.
    KeelAsset *asset;     ///< Null if its class is unknown, or another has replaced it.
} Entry;

typedef struct ContentFile {
    KeelString name;
    KeelString path; ///< With links resolved.
    bool is_json, is_writable;
    KeelString text;
    KeelDocument *document; ///< Null unless it is JSON that parses.
    KEEL_ARRAY(Entry) entries;
} ContentFile;

typedef struct Catalogue {
    KEEL_ARRAY(ContentFile) files;
    KeelErrors errors;
    KeelContentTrial *trial;
    KEEL_MAP(KeelString, ContentFile *) by_loaded_path; ///< As the loader spells it.
} Catalogue;

/// Loads the content with every unsaved draft; or, if `only` is not null, with just that file's.
/// The caller frees it.
Catalogue catalogue_load(Request *request, const char *only);

void catalogue_free(Catalogue *catalogue);

/// The file of that name, if it has an asset at `index`.
const ContentFile *catalogue_find(Request *request, const Catalogue *catalogue, const char *name,
                                  size_t index);

/// The file at a path of the loader's, or null.
ContentFile *catalogue_file_at(Catalogue *catalogue, const char *path);

/// The asset's value, with the node that writes it.
Slot entry_slot(const Entry *entry);

/// The node of the asset at `index` in a file's root, or null.
const KeelNode *asset_node_at(const KeelNode *root, size_t index);

/// Whether `node`, with its key, starts at or before the place.
bool node_starts_by(const KeelNode *node, KeelPlace place);

/// The index of the last entry that starts at or before the place, or `KEEL_NOT_FOUND`.
size_t file_entry_at(const ContentFile *file, KeelPlace place);
