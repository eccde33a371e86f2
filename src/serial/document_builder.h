/// How a parser makes a document.
#pragma once

#include <keel/core/array.h>
#include <keel/core/string.h>
#include <keel/serial/document.h>

/// A document that is being filled, in the order of its file.
typedef struct KeelDocumentBuilder {
    KeelDocument *document;
    const char *file;              ///< The document's copy.
    KEEL_ARRAY(KeelNode) nodes;    ///< The root, then the items so far of each open node.
    size_t open[KEEL_MAX_NESTING]; ///< Where the open arrays and objects are in `nodes`.
    size_t depth;
} KeelDocumentBuilder;

/// Starts a document, which takes over `source` so that nodes can point into it.
void keel_builder_start(KeelDocumentBuilder *builder, const char *file, KeelString source);

/// A terminated copy that the document owns.
const char *keel_builder_copy_text(KeelDocumentBuilder *builder, const char *chars, size_t length);

/// The innermost open array or object, or null.
KEEL_INLINE const KeelNode *keel_builder_innermost(const KeelDocumentBuilder *builder) {
    return builder->depth ? &builder->nodes.items[builder->open[builder->depth - 1]] : NULL;
}

/// Makes the nodes that follow items of the last one. False if that is nested too deeply.
bool keel_builder_open(KeelDocumentBuilder *builder, KeelError *error);

/// Ends the innermost array or object. False if it has a key twice.
bool keel_builder_close(KeelDocumentBuilder *builder, KeelError *error);

/// The document, whose one root must be closed.
KeelDocument *keel_builder_finish(KeelDocumentBuilder *builder);

/// Frees all that was built.
void keel_builder_abandon(KeelDocumentBuilder *builder);
