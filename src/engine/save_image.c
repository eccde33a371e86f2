#include "engine/save_image.h"

#include "engine/save_format.h"

#include <keel/core/memory.h>

#include <string.h>

/// What a chunk costs for each member beyond its values, and the fewest rows that it has room for.
#define CELL_OVERHEAD 128
#define SPARE_ROWS 4

/// The sections of one archetype.
typedef struct SavedTable {
    size_t first_member, member_count; ///< Among the archive's sections.
    KEEL_ARRAY(size_t) chosen;         ///< The members that are loaded.
    KEEL_ARRAY(KeelSavedChunk) chunks;
    size_t rows;
    KeelEntity *entities;
} SavedTable;

typedef struct Reading {
    SavedImageDesc desc;
    SavedImage *saved;
    KEEL_ARRAY(SavedTable) tables;
    size_t chunk_count, budget;
    KeelError *error;
} Reading;

bool keel_save_take_one(const KeelArchive *archive, KeelArchiveReader *reader, const char *section,
                        const KeelType *type, void *value, KeelError *error) {
    size_t index = keel_archive_find_section(archive, section);
    if (index == KEEL_NOT_FOUND || keel_archive_section(archive, index).count != 1) {
        keel_value_init(type, value);
        return keel_fail(error, KEEL_ERROR_INVALID,
                         "this is no saved game: it needs a section \"%s\" with one value",
                         section);
    }
    keel_archive_take(reader, index, type, value, 1);
    return true;
}

/// A few bytes of a save can stand for a large value, so memory is counted before it is taken.
static bool charge(Reading *reading, size_t count, size_t size) {
    if (size > 0 && count > reading->budget / size) {
        return keel_fail(reading->error, KEEL_ERROR_LIMIT,
                         "its entities need more than the memory budget of %zu bytes",
                         keel_memory_budget());
    }
    reading->budget -= count * size;
    return true;
}

/// Uninitialised, and owned by the image. Null on failure.
static char *allocate(Reading *reading, const KeelType *type, size_t count) {
    if (!charge(reading, count, 2 * type->size)) { // Once here, and once in the world.
        return NULL;
    }
    char *block = keel_alloc_aligned(count * type->size + 1, type->alignment);
    keel_array_add(&reading->saved->blocks, block);
    return block;
}

/// False past the last section, so that a search ends there.
static bool is_section(const Reading *reading, size_t index, const char *name) {
    return index < keel_archive_section_count(reading->desc.archive) &&
           strcmp(keel_archive_section(reading->desc.archive, index).name, name) == 0;
}

static size_t count_in(const Reading *reading, size_t section) {
    return keel_archive_section(reading->desc.archive, section).count;
}

/// The kind of member that a section held when it was saved, or 0.
static uint32_t saved_kind(const Reading *reading, size_t section) {
    static const MemberSection sections[] = MEMBER_SECTIONS;
    for (size_t i = 0; i < KEEL_COUNT(sections); i++) {
        if (is_section(reading, section, sections[i].name)) {
            return sections[i].kind;
        }
    }
    return 0;
}

static bool read_chunks(Reading *reading, size_t section, SavedTable *table) {
    size_t count = count_in(reading, section);
    if (count == 0 || count >= MAX_CHUNKS / 2 - reading->chunk_count) {
        return keel_fail(reading->error, KEEL_ERROR_LIMIT, "an archetype cannot have %zu chunks",
                         count);
    }
    reading->chunk_count += count;
    for (size_t i = 0; i < count; i++) {
        KeelSavedChunk *chunk = keel_array_add_zeroed(&table->chunks);
        keel_archive_take(reading->desc.reader, section, KEEL_TYPE(KeelSavedChunk), chunk, 1);
        if (chunk->rows == 0 || chunk->rows > MAX_ROWS) {
            return keel_fail(reading->error, KEEL_ERROR_RANGE,
                             "a chunk has %u rows; it must have from 1 to %u", chunk->rows,
                             MAX_ROWS);
        }
        if (chunk->members.count != table->member_count) {
            return keel_fail(reading->error, KEEL_ERROR_INVALID,
                             "a chunk lists %zu members, but its archetype has %zu",
                             chunk->members.count, table->member_count);
        }
        table->rows += chunk->rows;
    }
    return true;
}

static bool check_count(const Reading *reading, size_t section, size_t wanted) {
    KeelSection found = keel_archive_section(reading->desc.archive, section);
    return found.count == wanted ||
           keel_fail(reading->error, KEEL_ERROR_INVALID,
                     "an archetype has %zu values of %s, but its chunks call for %zu", found.count,
                     found.type_name, wanted);
}

static bool read_entities(Reading *reading, size_t chunks_section) {
    SavedTable *table = keel_array_add_zeroed(&reading->tables);
    size_t section = chunks_section + 1;
    if (!is_section(reading, section, SECTION_ENTITIES)) {
        return keel_fail(reading->error, KEEL_ERROR_INVALID,
                         "a section \"chunks\" must be followed by a section \"entities\"");
    }
    table->first_member = section + 1;
    while (saved_kind(reading, table->first_member + table->member_count)) {
        table->member_count++;
    }
    if (!read_chunks(reading, chunks_section, table) ||
        !check_count(reading, section, table->rows)) {
        return false;
    }
    table->entities = (KeelEntity *)allocate(reading, KEEL_TYPE(KeelEntity), table->rows);
    if (table->entities) {
        keel_archive_take(reading->desc.reader, section, KEEL_TYPE(KeelEntity), table->entities,
                          table->rows);
    }
    return table->entities;
}

/// A section that is out of place holds data that a load would lose.
static bool read_all_entities(Reading *reading) {
    const KeelArchive *archive = reading->desc.archive;
    for (size_t i = 0; i < keel_archive_section_count(archive); i++) {
        if (is_section(reading, i, SECTION_CHUNKS)) {
            if (!read_entities(reading, i)) {
                return false;
            }
            i += 1 + keel_array_last(&reading->tables).member_count;
        } else if (is_section(reading, i, SECTION_ENTITIES) || saved_kind(reading, i)) {
            return keel_fail(reading->error, KEEL_ERROR_INVALID,
                             "a section \"%s\" belongs to no section \"chunks\"",
                             keel_archive_section(archive, i).name);
        }
    }
    return true;
}

static KeelEntity new_handle(void *saved, KeelEntity entity) {
    const KeelEntity *found = keel_map_find(&((SavedImage *)saved)->new_handles, entity);
    return found ? *found : KEEL_NO_ENTITY;
}

static bool plan_handles(Reading *reading) {
    SavedImage *saved = reading->saved;
    for (size_t i = 0; i < reading->tables.count; i++) {
        const SavedTable *table = &reading->tables.items[i];
        for (size_t row = 0; row < table->rows; row++) {
            size_t earlier = saved->new_handles.count;
            KeelEntity *handle = keel_map_find_or_add(&saved->new_handles, table->entities[row]);
            if (saved->new_handles.count == earlier) {
                return keel_fail(reading->error, KEEL_ERROR_DUPLICATE, "entity %u is listed twice",
                                 table->entities[row].index);
            }
            *handle = keel_world_future_handle(reading->desc.merges_into, earlier);
        }
    }
    keel_archive_reader_map_entities(reading->desc.reader, new_handle, saved);
    return true;
}

/// Today's type of a section. Null on failure.
static const KeelType *type_of(const Reading *reading, size_t section) {
    const KeelType *type = keel_archive_section_type(reading->desc.reader, section);
    if (!type) {
        keel_archive_reader_check(reading->desc.reader, reading->error);
    }
    return type;
}

static bool refuse_kind(const Reading *reading, const KeelType *type) {
    return keel_fail(reading->error, KEEL_ERROR_TYPE,
                     "entities have a %s, which is now another kind of fragment, or none; give "
                     "today's type another name",
                     type->name);
}

static bool read_shared(Reading *reading, size_t section) {
    const KeelType *type = type_of(reading, section);
    if (!type || !(type->flags & KEEL_TYPE_SHARED_FRAGMENT)) {
        return type && refuse_kind(reading, type);
    }
    size_t count = count_in(reading, section);
    char *values = charge(reading, count, CELL_OVERHEAD) ? allocate(reading, type, count) : NULL;
    if (!values) {
        return false;
    }
    keel_archive_take(reading->desc.reader, section, type, values, count);
    for (size_t i = 0; i < count; i++) {
        keel_array_add(&reading->saved->image.shared,
                       (ImageValue){.type = type, .data = values + i * type->size});
    }
    return true;
}

static size_t value_count(const SavedTable *table, uint32_t kind) {
    if (kind == KEEL_TYPE_FRAGMENT) {
        return table->rows;
    }
    return kind == KEEL_TYPE_CHUNK_FRAGMENT ? table->chunks.count : 0;
}

static void report_dropped(const Reading *reading, const KeelType *type, const char *text) {
    keel_array_add(reading->desc.report,
                   (KeelChange){.kind = KEEL_CHANGE_DROPPED,
                                .subject = keel_string(type->name),
                                .text = keel_string_format("%s %s", type->name, text),
                                .place = type->notes.place});
}

static bool has_kept_its_name(const Reading *reading, size_t section, const KeelType *type) {
    return strcmp(keel_archive_section(reading->desc.archive, section).type_name, type->name) == 0;
}

/// A plugin that was loaded after its values had been kept may have given an entity a second one.
static bool choose_members(const Reading *reading, SavedTable *table) {
    KEEL_SET(const KeelType *) namesakes = {0};
    const KeelType *type = NULL;
    size_t count = 0;
    for (; count < table->member_count && (type = type_of(reading, table->first_member + count));
         count++) {
        if (has_kept_its_name(reading, table->first_member + count, type)) {
            keel_set_add(&namesakes, type);
        }
    }
    for (size_t i = 0; count == table->member_count && i < count; i++) {
        type = type_of(reading, table->first_member + i);
        if (keel_set_contains(&namesakes, type) &&
            !has_kept_its_name(reading, table->first_member + i, type)) {
            report_dropped(reading, type, "was saved twice for some entities; the older is gone");
        } else {
            keel_array_add(&table->chosen, i);
        }
    }
    keel_set_free(&namesakes);
    return count == table->member_count;
}

/// Tags and fragments can become each other, since every entity has its own.
static bool add_type(Reading *reading, const SavedTable *table, size_t section) {
    const KeelType *type = type_of(reading, section);
    uint32_t was = saved_kind(reading, section), is = type->flags & MEMBER_FLAGS;
    if (is != was && (is | was) != (KEEL_TYPE_FRAGMENT | KEEL_TYPE_TAG)) {
        return refuse_kind(reading, type);
    }
    if (was == KEEL_TYPE_FRAGMENT && is == KEEL_TYPE_TAG) {
        report_dropped(reading, type, "is a tag now, and its values are gone");
    }
    keel_array_add(&reading->saved->image.types, type);
    return check_count(reading, section, value_count(table, was)) &&
           charge(reading, table->chunks.count, CELL_OVERHEAD + SPARE_ROWS * type->size);
}

static void add_chunks(Image *image, const SavedTable *table) {
    KeelEntity *entities = table->entities;
    for (size_t i = 0; i < table->chunks.count; i++) {
        const KeelSavedChunk *chunk = &table->chunks.items[i];
        keel_array_add(&image->chunks, (ImageChunk){entities, chunk->rows, chunk->open_rank,
                                                    chunk->arrived, image->cells.count});
        for (size_t k = 0; k < table->chosen.count; k++) {
            uint64_t number = chunk->members.items[table->chosen.items[k]];
            keel_array_add(
                &image->cells,
                (ImageCell){NULL, number, number < UINT32_MAX ? (uint32_t)number : UINT32_MAX});
        }
        entities += chunk->rows;
    }
}

/// An image's plain values are only ever copied, so they can stay in the archive. Null on failure.
static char *take_values(Reading *reading, size_t section, const KeelType *type, size_t count) {
    bool was_tag = saved_kind(reading, section) == KEEL_TYPE_TAG;
    const void *stored =
        was_tag ? NULL : keel_archive_borrow(reading->desc.reader, section, type, count);
    if (stored) {
        return charge(reading, count, 2 * type->size) ? (char *)stored : NULL;
    }
    char *values = allocate(reading, type, count);
    for (size_t i = 0; values && was_tag && i < count; i++) {
        keel_value_init(type, values + i * type->size);
    }
    if (values && !was_tag) {
        keel_archive_take(reading->desc.reader, section, type, values, count);
    }
    return values;
}

static bool read_values(Reading *reading, const SavedTable *table, size_t member) {
    Image *image = &reading->saved->image;
    const ImageTable *target = &keel_array_last(&image->tables);
    const KeelType *type = image->types.items[target->first_type + member];
    size_t section = table->first_member + table->chosen.items[member];
    size_t count = value_count(table, type->flags & MEMBER_FLAGS);
    char *values = count > 0 ? take_values(reading, section, type, count) : NULL;
    if (!values) {
        return count == 0;
    }
    for (size_t i = 0; i < target->chunk_count; i++) {
        const ImageChunk *chunk = &image->chunks.items[target->first_chunk + i];
        image->cells.items[chunk->first_cell + member].values = values;
        values += keel_image_value_count(type, chunk) * type->size;
    }
    return true;
}

static bool read_table(Reading *reading, SavedTable *table) {
    if (!choose_members(reading, table)) {
        return false;
    }
    Image *image = &reading->saved->image;
    const ImageTable target = {image->types.count, table->chosen.count, image->chunks.count,
                               table->chunks.count};
    for (size_t i = 0; i < table->chosen.count; i++) {
        if (!add_type(reading, table, table->first_member + table->chosen.items[i])) {
            return false;
        }
    }
    add_chunks(image, table);
    keel_array_add(&image->tables, target);
    bool ok = true;
    for (size_t i = 0; ok && i < table->chosen.count; i++) {
        ok = read_values(reading, table, i);
    }
    return ok;
}

static bool read_image(Reading *reading) {
    const SavedImageDesc *desc = &reading->desc;
    // The handles come first, for a merge needs them all before it reads a reference.
    bool ok =
        read_all_entities(reading) && (!desc->merges_into || plan_handles(reading)) &&
        keel_save_take_one(desc->archive, desc->reader, SECTION_WORLD, KEEL_TYPE(KeelImageWorld),
                           &reading->saved->image.world, reading->error);
    for (size_t i = 0; ok && i < keel_archive_section_count(desc->archive); i++) {
        ok = !is_section(reading, i, SECTION_SHARED) || read_shared(reading, i);
    }
    for (size_t i = 0; ok && i < reading->tables.count; i++) {
        ok = read_table(reading, &reading->tables.items[i]);
    }
    return ok && keel_image_check(&reading->saved->image, desc->merges_into, reading->error);
}

bool keel_saved_image_read(SavedImage *saved, const SavedImageDesc *desc, KeelError *error) {
    Reading reading = {
        .desc = *desc, .saved = saved, .budget = keel_memory_budget(), .error = error};
    bool ok = read_image(&reading);
    for (size_t i = 0; i < reading.tables.count; i++) {
        SavedTable *table = &reading.tables.items[i];
        for (size_t k = 0; k < table->chunks.count; k++) {
            keel_array_free(&table->chunks.items[k].members);
        }
        keel_array_free(&table->chunks);
        keel_array_free(&table->chosen);
    }
    keel_array_free(&reading.tables);
    return ok;
}

void keel_saved_image_free(SavedImage *saved) {
    keel_image_destroy_values(&saved->image);
    keel_image_free(&saved->image);
    while (saved->blocks.count > 0) {
        keel_free(keel_array_pop(&saved->blocks));
    }
    keel_array_free(&saved->blocks);
    keel_map_free(&saved->new_handles);
}
