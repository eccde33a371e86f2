/// Turns the markers of the main file into its model, and reports their misuse.
#pragma once

#include "model.h"

/// A marked type, of the main file or of one that it includes.
typedef struct KnownType {
    const char *name;
    const char *c_type;
    KeelTypeKind kind;
    CXCursor declaration; ///< Of the struct or enum itself: its definition, if it has one.
    const Marker *marker;
} KnownType;

typedef struct Reader {
    Source *source;
    bool is_header;
    Markers markers;
    KEEL_ARRAY(KnownType) known_types;
    Model model;
} Reader;

/// Reads everything that the main file marks.
Model read_model(Source *source, bool is_header);

void read_type(Reader *reader, const Marker *marker);
void read_fields(Reader *reader, const KnownType *known, Type *type);
void read_function(Reader *reader, const Marker *marker);
void read_processor(Reader *reader, CXCursor declaration, Function *function);

/// What is said about a declaration. `marker` may be null.
Notes read_notes(Reader *reader, CXCursor declaration, const Marker *marker);

/// Fills `known_types` from the markers.
void known_types_collect(Reader *reader);

/// These give null where there is no such type.
const KnownType *known_type_of(const Reader *reader, CXType type);
const KnownType *known_type_named(const Reader *reader, const char *name);
const KnownType *known_type_parent(const Reader *reader, const KnownType *type);

/// Whether `type` is the class called `base`, or derives from it.
bool known_type_is_a(const Reader *reader, const KnownType *type, const char *base);

/// How a C type is reflected.
typedef struct ReflectedType {
    const char *name; ///< As the registry spells it; null if it cannot be reflected.
    const char *why_not;
    const char *number; ///< The number that it is, or that it is an array of; or null.
    KeelTypeKind kind;
    bool points_to_objects;
    const char *event, *result; ///< Of the delegates that it is or holds; or null.
} ReflectedType;

ReflectedType reflect_type(Reader *reader, CXType type);

/// One of Keel's structs that the registry knows without a marker; its name is null for others.
ReflectedType reflect_built_in(const char *name);
