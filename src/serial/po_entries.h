/// Takes the text of a `.po` file apart, entry by entry.
#pragma once

#include <keel/core/error.h>
#include <keel/core/string.h>

/// One message. It owns its strings, whose escapes are resolved.
typedef struct KeelPoEntry {
    KeelPlace place;
    KeelString context, id;
    KeelStrings forms; ///< Empty at the end of the file.
    bool is_plural, is_fuzzy;
} KeelPoEntry;

/// Where reading has come to. It borrows the text, which ends with a NUL.
typedef struct KeelPoCursor {
    const char *at, *end;
    const char *file;
    uint32_t line;
} KeelPoCursor;

/// Fills a zeroed `entry`, which the caller frees even on failure.
bool keel_po_read_entry(KeelPoCursor *cursor, KeelPoEntry *entry, KeelError *error);

void keel_po_entry_free(KeelPoEntry *entry);
