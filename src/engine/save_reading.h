/// The state in which an image is read from a save, for the files that share this work.
#pragma once

#include "engine/save_format.h"
#include "engine/save_image.h"

/// What a chunk costs for each member beyond its values, and the fewest rows that it has room for.
#define CELL_OVERHEAD 128
#define SPARE_ROWS 4

/// A member of an archetype, as it was saved.
typedef struct SavedMember {
    const KeelType *type; ///< Today's.
    uint32_t kind;        ///< What it was then.
    size_t position;      ///< Among the table's members in the file.
    char *values;         ///< For all the rows or chunks, if it had any there and is no tag now.
} SavedMember;

/// The sections of one archetype.
typedef struct SavedTable {
    size_t first_member, member_count; ///< Among the archive's sections.
    KEEL_ARRAY(SavedMember) members;   ///< Those that are loaded.
    KEEL_ARRAY(KeelSavedChunk) chunks;
    size_t rows;
    KeelEntity *entities;
} SavedTable;

typedef struct Reading {
    SavedImageDesc desc;
    SavedImage *saved;
    KEEL_ARRAY(SavedTable) tables;
    KEEL_SET(const KeelType *) changed_kinds; ///< Those that have been reported.
    size_t chunk_count, budget;
    KeelError *error;
} Reading;

// save_image.c

/// Takes memory from the budget, or fails.
bool keel_reading_charge(Reading *reading, size_t count, size_t size);

/// Fails if a world cannot have so many more.
bool keel_reading_count_chunks(Reading *reading, size_t count);

/// Uninitialised, and owned by the image. Null on failure.
char *keel_reading_allocate(Reading *reading, const KeelType *type, size_t count);

// save_regroup.c

/// Fills the image's last table with copies of the saved values, held as today's kinds call for.
bool keel_reading_regroup(Reading *reading, const SavedTable *table);

/// Takes the values of types that are no longer shared out of an image that has been checked.
void keel_image_drop_unshared(Image *image);
