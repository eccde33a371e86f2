/// How a parser makes a document.
#pragma once

#include <keel/core/array.h>
#include <keel/core/string.h>
#include <keel/serial/document.h>

/// Memory that is handed out piece by piece.
typedef struct KeelNodeArena {
    KEEL_ARRAY(void *) blocks;
    char *unused; ///< The rest of the last block.
    size_t unused_size, block_size;
} KeelNodeArena;

typedef struct KeelDocumentBuilder KeelDocumentBuilder;

/// Takes the items of long arrays one at a time, so that they are never all in memory.
typedef struct KeelItemSink {
    /// Whether it wants the items of the node that has just been opened, which then keeps none.
    bool (*wants)(void *context, const KeelDocumentBuilder *builder);
    /// `item` lasts for the call. False stops the parser, which then fails and fills no error.
    bool (*take)(void *context, const KeelNode *item);
    void *context;
} KeelItemSink;

/// A document that is being filled, in the order of its file.
struct KeelDocumentBuilder {
    KeelDocument *document;
    const char *file;              ///< The document's copy.
    KEEL_ARRAY(KeelNode) nodes;    ///< The root, then the items so far of each open node.
    size_t open[KEEL_MAX_NESTING]; ///< Where the open arrays and objects are in `nodes`.
    size_t depth;
    const KeelItemSink *sink; ///< Or null.
    size_t sink_depth;        ///< Of the node whose items it is taking; SIZE_MAX if there is none.
    KeelNodeArena item_arena; ///< For one such item.
};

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

/// Gives the last node to the sink and forgets it. False if the sink stops the parser.
bool keel_builder_hand_over(KeelDocumentBuilder *builder);

/// To be called when the last node is complete. False if the parser is to stop.
KEEL_INLINE bool keel_builder_end_value(KeelDocumentBuilder *builder) {
    return builder->depth != builder->sink_depth || keel_builder_hand_over(builder);
}

/// False if two of the node's items have the same key.
bool keel_node_check_keys(const KeelNode *node, KeelError *error);

/// The document, whose one root must be closed.
KeelDocument *keel_builder_finish(KeelDocumentBuilder *builder);

/// Frees all that was built.
void keel_builder_abandon(KeelDocumentBuilder *builder);

/// `keel_json_parse` with a sink, which may be null. It takes over `source`.
KeelDocument *keel_json_parse_into(KeelString source, const char *file, const KeelItemSink *sink,
                                   KeelError *error);

/// The same for XML, in UTF-8 if `is_utf8`, and otherwise as it declares.
///
/// An element with only text is a string; any other is an array whose items have keys. The key of
/// an element is its attribute `key`, or else its name. Other attributes are items, keyed `$name`.
KeelDocument *keel_xml_parse_into(const KeelString *source, bool is_utf8, const char *file,
                                  const KeelItemSink *sink, KeelError *error);
