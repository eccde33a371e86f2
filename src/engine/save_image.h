/// Reads a world's image out of a save's sections, and checks it.
#pragma once

#include "mass/image.h"

#include <keel/serial/archive.h>

/// An image with the memory that it points to.
typedef struct SavedImage {
    Image image;
    Blocks blocks;
    KEEL_MAP(KeelEntity, KeelEntity) new_handles; ///< For a merge.
} SavedImage;

typedef struct SavedImageDesc {
    const KeelArchive *archive;
    KeelArchiveReader *reader;
    const World *merges_into; ///< If not null, entities get the handles that are next there.
    KeelChanges *report;
} SavedImageDesc;

/// Fills a zeroed image, which must be freed even on failure, after the reader and before the
/// archive. It leaves the reader unchecked.
bool keel_saved_image_read(SavedImage *saved, const SavedImageDesc *desc, KeelError *error);

void keel_saved_image_free(SavedImage *saved);

/// Reads the one value of a section into uninitialised memory. If there is not exactly one, it
/// fails and gives the defaults.
bool keel_save_take_one(const KeelArchive *archive, KeelArchiveReader *reader, const char *section,
                        const KeelType *type, void *value, KeelError *error);
