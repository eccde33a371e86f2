/// The inside of an archive's writer.
#pragma once

#include "serial/archive/state.h"

/// A step in packing a struct: a value of `type`, or with none `size` bytes as they are.
typedef struct KeelPackStep {
    size_t offset, size;
    const KeelType *type;
} KeelPackStep;

/// A type that the archive mentions.
typedef struct KeelWrittenType {
    const KeelType *type;
    const char *name; ///< Of a struct, class or enum: what the archive calls it.
    bool has_values;  ///< Without any, a class is described without its fields.
    bool is_prepared; ///< The rest has been filled in.
    bool is_verbatim; ///< Its packed values are its bytes.
    size_t depth;     ///< How deep the parts that are packed as they are nest.
    KEEL_ARRAY(KeelPackStep) steps;
} KeelWrittenType;

typedef struct KeelWrittenSection {
    const KeelType *type;
    KeelStoredSection stored;
} KeelWrittenSection;

struct KeelArchiveWriter {
    KeelArchive *archive;
    const void *within;
    KEEL_ARRAY(KeelWrittenType *) types; ///< In the order of meeting.
    KEEL_ARRAY(KeelWrittenType *) types_by_id;
    KEEL_MAP(KeelString, const KeelType *) original_names; ///< Those that stand-ins have taken.
    KEEL_ARRAY(KeelWrittenSection) sections;
    KEEL_MAP(const void *, KeelString) references; ///< Of every object that has been met.
    KEEL_ARRAY(const void *) objects;              ///< Those to be saved. Their ids count from 1.
    size_t depth;
    KeelError error; ///< The first.
};

// write_type.c

/// Has the archive describe the type and all that its spelling names.
KeelWrittenType *keel_writer_mention(KeelArchiveWriter *writer, const KeelType *type);
/// Like `keel_writer_mention`, for a type whose values are about to be packed.
const KeelWrittenType *keel_writer_prepare(KeelArchiveWriter *writer, const KeelType *type);
/// What the archive calls a type that has been mentioned, as a new string.
KeelString keel_writer_spell(const KeelArchiveWriter *writer, const KeelType *type);
/// Fills the archive's `types`.
void keel_writer_describe_types(KeelArchiveWriter *writer);

// write_value.c

void keel_writer_put_values(KeelArchiveWriter *writer, const KeelType *type, const void *values,
                            size_t count);

// write_reference.c

/// Has the object saved, wherever it lies.
void keel_writer_include(KeelArchiveWriter *writer, const void *object);
/// The spelling of a reference, which the writer owns. The object may be null.
KeelString keel_writer_refer(KeelArchiveWriter *writer, const void *object);
/// A reference to the nearest of the object's outers that is saved or bound; or an empty one.
KeelString keel_writer_refer_to_outer(const KeelArchiveWriter *writer, const void *object);
