/// A parsed file as a read-only tree, whatever its format.
///
/// A document owns all its nodes and their texts. Any number of threads may read it.
#pragma once

#include <keel/core/error.h>

KEEL_BEGIN_DECLARATIONS

/// How deep arrays and objects may nest.
#define KEEL_MAX_NESTING 128

/// Owns a tree of nodes.
typedef struct KeelDocument KeelDocument;

/// What a node holds.
typedef enum KeelNodeKind {
    KEEL_NODE_NULL,
    KEEL_NODE_BOOL,
    KEEL_NODE_NUMBER,
    KEEL_NODE_STRING,
    KEEL_NODE_ARRAY,
    KEEL_NODE_OBJECT,
} KeelNodeKind;

/// One value. Lines and columns are those of its first character; columns count characters.
typedef struct KeelNode {
    KeelNodeKind kind;
    /// The number of `items`, or of bytes in `text`.
    uint32_t count;
    union {
        /// Of all but arrays and objects: a string's UTF-8, or anything else as it was written. It
        /// is terminated, but a string may also hold NULs.
        const char *text;
        /// An array's elements or an object's members, in the order of the file.
        const struct KeelNode *items;
    };
    const char *key; ///< Of an object's member, which no other member has; otherwise null.
    const char *file;
    uint32_t line, column;
    uint32_t key_line, key_column;
} KeelNode;

/// The document's outermost value.
KEEL_API const KeelNode *keel_document_root(const KeelDocument *document);

/// Frees the document and its nodes. Null does nothing.
KEEL_API void keel_document_free(KeelDocument *document);

/// The member with that key, by linear search. Null if there is none, or `object` is null or no
/// object.
KEEL_API const KeelNode *keel_node_member(const KeelNode *object, const char *key);

/// The text of a string. Null if `node` is null, is no string or holds a NUL.
KEEL_API const char *keel_node_string(const KeelNode *node);

/// A kind's name for messages, such as "an array". It is never freed.
KEEL_API const char *keel_node_kind_name(KeelNodeKind kind);

/// Where the value starts. The place borrows from the document.
KEEL_INLINE KeelPlace keel_node_place(const KeelNode *node) {
    return KEEL_LITERAL(KeelPlace, node->file, node->line, node->column);
}

/// Where a member's key starts; for any other node, where the value does.
KEEL_INLINE KeelPlace keel_node_key_place(const KeelNode *node) {
    return node->key ? KEEL_LITERAL(KeelPlace, node->file, node->key_line, node->key_column)
                     : keel_node_place(node);
}

KEEL_END_DECLARATIONS
