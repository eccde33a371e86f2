/// Finds the markers in a source, with their options and the declarations below them.
#pragma once

#include "source.h"

typedef enum MarkerKind {
    MARKER_STRUCT,
    MARKER_CLASS,
    MARKER_ENUM,
    MARKER_REFLECT,
    MARKER_PROPERTY,
    MARKER_FUNCTION,
    MARKER_PROCESSOR,
    MARKER_OBSERVER,
    MARKER_STARTUP,
    MARKER_SHUTDOWN,
    MARKER_KIND_COUNT,
} MarkerKind;

/// `key` or `key = value`.
typedef struct Option {
    const char *key;
    const char *value; ///< As written, without comments; null if there is none.
    bool quoted;       ///< The value is nothing but string literals.
    KeelPlace place, value_place;
} Option;

typedef struct Marker {
    MarkerKind kind;
    bool own; ///< It is in the main file. Faults of other files are left to their own runs.
    Span span;
    KeelPlace place;
    KEEL_ARRAY(Option) options;
    const char *subject;  ///< The name in `KEEL_REFLECT`.
    CXCursor declaration; ///< Null if it marks none, and for `KEEL_PROPERTY`.
    bool claimed;         ///< A member has taken this `KEEL_PROPERTY`.
} Marker;

typedef KEEL_ARRAY(Marker) Markers;

/// The marker's macro: `KEEL_STRUCT`.
const char *marker_name(MarkerKind kind);

/// Whether the text could hold a marker. One that cannot need not be parsed.
bool markers_may_be_in(const KeelString *text);

/// The markers of all files, in the order in which the compiler meets them.
Markers markers_find(Source *source);

/// The `KEEL_PROPERTY` above a field or an enum's value, or null.
Marker *markers_claim_property(Markers *markers, Source *source, CXCursor member);

/// The first option with that key, or null. `marker` may be null.
const Option *marker_option(const Marker *marker, const char *key);

/// The values of all options with that key.
Texts marker_values(const Marker *marker, const char *key);
