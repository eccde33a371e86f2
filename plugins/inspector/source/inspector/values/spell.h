/// Writes values as the API spells them.
#pragma once

#include "live/handles.h"
#include "values/slot.h"

#include <keel/serial/json.h>

typedef struct Spelling {
    KeelJsonWriter *out;
    Handles *handles;   ///< Null for content, which refers only to assets.
    size_t limit;       ///< Of each list's elements; 0 for none.
    size_t offset;      ///< Into the outermost list.
    bool is_complete;   ///< Hidden fields too, for the server's own use.
    bool is_sparse;     ///< Leaves out the fields that have their defaults.
    bool lists_written; ///< Adds `$written`.
} Spelling;

void spell(const Spelling *spelling, Slot slot);

/// What `spell` writes, for the caller to free. It ignores `out`.
KeelDocument *spell_to_document(Spelling spelling, Slot slot);
