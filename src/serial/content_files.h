/// The files of one load, whatever their formats.
#pragma once

#include "serial/reader.h"

#include <keel/serial/content.h>

/// A file that could be opened: a document, or else a baked one.
typedef struct KeelContentFile {
    KeelDocument *document;
    struct KeelBakedFile *baked;
    size_t layer; ///< The files of one folder share a layer.
} KeelContentFile;

typedef KEEL_ARRAY(KeelContentFile) KeelContentFiles;

/// Opens all that `desc` names, in order, and reports the files that cannot be.
KeelContentFiles keel_content_files_open(KeelReader *reader, const KeelContentDesc *desc);
/// Declares the files' assets in `reader->batch`.
void keel_content_files_declare(KeelReader *reader, const KeelContentFiles *files);
void keel_content_files_free(KeelContentFiles *files);
