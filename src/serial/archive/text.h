/// What the writers and readers of the text formats share.
#pragma once

#include "serial/archive/markup.h"
#include "serial/archive/state.h"

#include <keel/core/set.h>

/// The words for the bits of a type's flags, from the lowest up.
#define KEEL_TYPE_FLAG_WORDS                                                                       \
    { "fragment", "tag", "chunk_fragment", "shared_fragment", "abstract", "flags" }

/// The bits of the quiet NaN that is spelt `nan`.
#define KEEL_FLOAT_NAN UINT64_C(0x7fc00000)
#define KEEL_DOUBLE_NAN UINT64_C(0x7ff8000000000000)

// text_write_value.c

typedef struct KeelTextWriter {
    KeelMarkup markup;
    const KeelArchive *archive;
    KeelByteCursor cursor;
    KeelString word; ///< Room to spell one in.
} KeelTextWriter;

/// Writes the cursor's next value.
void keel_text_write_value(KeelTextWriter *writer, const char *key, const KeelType *type);

// text_read_value.c

/// A reference to a saved object, which may not have been read yet.
typedef struct KeelMention {
    uint64_t id;
    const KeelType *wanted; ///< The class that its slot accepts; null for any.
    uint32_t line, column;
} KeelMention;

/// Fields as `Type.field`.
typedef KEEL_SET(KeelString) KeelFieldNames;

/// Translates nodes into one archive.
typedef struct KeelTextReader {
    KeelArchive *archive;
    bool is_xml;
    size_t size_limit; ///< For the archive's values.
    size_t depth;
    const KeelProperty *field; ///< The innermost, or null.
    KEEL_ARRAY(KeelMention) mentions;
    KEEL_SET(const KeelProperty *) missed; ///< Not marked optional, yet absent from some value.
    KEEL_MAP(KeelString, size_t) skipped;  ///< Positions in the archive's `skipped`.
    KeelString bytes;                      ///< Room for a string that is spelt in hex.
    KeelError *error;
} KeelTextReader;

/// Fails at the node, and names the field.
bool keel_text_refuse(KeelTextReader *reader, KeelErrorCode code, const KeelNode *node,
                      const char *format, ...) KEEL_PRINTF(4, 5);
/// Gives `items` the members of a record or the items of a list, as `kind` asks.
bool keel_text_open(KeelTextReader *reader, const KeelNode *node, KeelNodeKind kind,
                    KeelNode *items);
/// The member or, in XML, also the attribute of that name; or null. `record` has been opened.
const KeelNode *keel_text_member(const KeelTextReader *reader, const KeelNode *record,
                                 const char *key);
/// Like `keel_text_member`, but its absence is an error.
const KeelNode *keel_text_need(KeelTextReader *reader, const KeelNode *record, const char *key);
/// Appends the value to the archive's data.
bool keel_text_read_value(KeelTextReader *reader, const KeelNode *node, const KeelType *type);

// text_read_leaf.c

/// A string's bytes, terminated. They last until the next call.
bool keel_text_read_string(KeelTextReader *reader, const KeelNode *node, KeelString *text);
/// Like `keel_text_read_string`, for one that could be a `KeelName`.
bool keel_text_read_name(KeelTextReader *reader, const KeelNode *node, KeelString *text);
/// Like `keel_text_read_string`, for a reference to an object of class `wanted`, which may be null.
bool keel_text_read_reference(KeelTextReader *reader, const KeelNode *node, const KeelType *wanted,
                              KeelString *text);
/// Reads an integer of that type. A `uint64_t` keeps its bits.
bool keel_text_read_integer(KeelTextReader *reader, const KeelNode *node, const KeelType *type,
                            int64_t *number);
/// Appends a value that is no struct, container or `KeelAny`.
bool keel_text_read_leaf(KeelTextReader *reader, const KeelNode *node, const KeelType *type);
/// Whether the node is null, or in XML empty.
bool keel_text_is_null(const KeelTextReader *reader, const KeelNode *node);

// text_read_types.c

/// Reads the list of types, and makes the schema.
bool keel_text_read_types(KeelTextReader *reader, const KeelNode *list,
                          const KeelFieldNames *optional);
/// The record's member `key`, which must be plain text; the archive owns the result. Null on
/// failure.
const char *keel_text_need_name(KeelTextReader *reader, const KeelNode *record, const char *key);
