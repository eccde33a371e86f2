#include "engine/save_image.h"

#include "engine/save_reading.h"

#include <keel/core/memory.h>

#include <string.h>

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
bool keel_reading_charge(Reading *reading, size_t count, size_t size) {
    if (size > 0 && count > reading->budget / size) {
        return keel_fail(reading->error, KEEL_ERROR_LIMIT,
                         "its entities need more than the memory budget of %zu bytes",
                         keel_memory_budget());
    }
    reading->budget -= count * size;
    return true;
}

char *keel_reading_allocate(Reading *reading, const KeelType *type, size_t count) {
    if (!keel_reading_charge(reading, count, 2 * type->size)) { // Once here, and once in the world.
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

bool keel_reading_count_chunks(Reading *reading, size_t count) {
    if (count >= MAX_CHUNKS / 2 - reading->chunk_count) {
        return keel_fail(reading->error, KEEL_ERROR_LIMIT,
                         "its entities are past the limit of %u chunks", MAX_CHUNKS / 2);
    }
    reading->chunk_count += count;
    return true;
}

static bool read_chunks(Reading *reading, size_t section, SavedTable *table) {
    size_t count = count_in(reading, section);
    if (count == 0) {
        return keel_fail(reading->error, KEEL_ERROR_INVALID, "an archetype has no chunks");
    }
    if (!keel_reading_count_chunks(reading, count)) {
        return false;
    }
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
    table->entities =
        (KeelEntity *)keel_reading_allocate(reading, KEEL_TYPE(KeelEntity), table->rows);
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

static bool check_is_member(const Reading *reading, const KeelType *type) {
    return (type->flags & MEMBER_FLAGS) ||
           keel_fail(reading->error, KEEL_ERROR_TYPE,
                     "entities have a %s, which is no fragment or tag now; give today's type "
                     "another name",
                     type->name);
}

static bool read_shared(Reading *reading, size_t section) {
    const KeelType *type = type_of(reading, section);
    if (!type || !check_is_member(reading, type)) {
        return false;
    }
    size_t count = count_in(reading, section);
    char *values = keel_reading_charge(reading, count, CELL_OVERHEAD)
                       ? keel_reading_allocate(reading, type, count)
                       : NULL;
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

static void report(const Reading *reading, KeelChangeKind kind, const KeelType *type,
                   const char *text) {
    keel_array_add(reading->desc.report,
                   (KeelChange){.kind = kind,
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
            report(reading, KEEL_CHANGE_DROPPED, type,
                   "was saved twice for some entities; the older is gone");
        } else {
            keel_array_add(
                &table->members,
                (SavedMember){type, saved_kind(reading, table->first_member + i), i, NULL});
        }
    }
    keel_set_free(&namesakes);
    return count == table->member_count;
}

static bool has_changed_kind(const SavedMember *member) {
    return (member->type->flags & MEMBER_FLAGS) != member->kind;
}

static bool check_member(Reading *reading, const SavedTable *table, const SavedMember *member) {
    const KeelType *type = member->type;
    if (has_changed_kind(member) && keel_set_add(&reading->changed_kinds, type)) {
        bool is_tag = type->flags & KEEL_TYPE_TAG;
        report(reading, is_tag ? KEEL_CHANGE_DROPPED : KEEL_CHANGE_CONVERTED, type,
               is_tag ? "is a tag now, and its values are gone"
                      : "is another kind of fragment now");
    }
    return check_is_member(reading, type) &&
           check_count(reading, table->first_member + member->position,
                       value_count(table, member->kind));
}

/// An image's plain values are only ever copied, so they can stay in the archive.
static bool take_values(Reading *reading, const SavedTable *table, SavedMember *member,
                        bool may_borrow) {
    const KeelType *type = member->type;
    size_t section = table->first_member + member->position,
           count = value_count(table, member->kind);
    if (count == 0 || type->size == 0) {
        return true;
    }
    member->values =
        may_borrow ? (char *)keel_archive_borrow(reading->desc.reader, section, type, count) : NULL;
    if (member->values) {
        return keel_reading_charge(reading, count, 2 * type->size);
    }
    member->values = keel_reading_allocate(reading, type, count);
    if (member->values) {
        keel_archive_take(reading->desc.reader, section, type, member->values, count);
    }
    return member->values;
}

static void destroy_values(const SavedTable *table, const SavedMember *member) {
    const KeelType *type = member->type;
    size_t count = member->values && (type->flags & KEEL_TYPE_OWNS_MEMORY)
                       ? value_count(table, member->kind)
                       : 0;
    for (size_t i = 0; i < count; i++) {
        keel_value_destroy(type, member->values + i * type->size);
    }
}

/// The image takes the members' values over.
static bool add_chunks(Reading *reading, SavedTable *table) {
    for (size_t k = 0; k < table->members.count; k++) {
        size_t size = CELL_OVERHEAD + SPARE_ROWS * table->members.items[k].type->size;
        if (!keel_reading_charge(reading, table->chunks.count, size)) {
            return false;
        }
    }
    Image *image = &reading->saved->image;
    KeelEntity *entities = table->entities;
    for (size_t i = 0; i < table->chunks.count; i++) {
        const KeelSavedChunk *saved = &table->chunks.items[i];
        const ImageChunk chunk = {entities, saved->rows, saved->open_rank, saved->arrived,
                                  image->cells.count};
        keel_array_add(&image->chunks, chunk);
        for (size_t k = 0; k < table->members.count; k++) {
            SavedMember *member = &table->members.items[k];
            uint64_t number = saved->members.items[member->position];
            keel_array_add(&image->cells,
                           (ImageCell){member->values, number,
                                       number < UINT32_MAX ? (uint32_t)number : UINT32_MAX});
            if (member->values) {
                member->values += keel_image_value_count(member->type, &chunk) * member->type->size;
            }
        }
        entities += chunk.count;
    }
    keel_array_last(&image->tables).chunk_count = table->chunks.count;
    keel_array_clear(&table->members);
    return true;
}

static bool read_table(Reading *reading, SavedTable *table) {
    Image *image = &reading->saved->image;
    bool ok = choose_members(reading, table), regroups = false;
    keel_array_add(&image->tables,
                   (ImageTable){image->types.count, table->members.count, image->chunks.count, 0});
    for (size_t i = 0; ok && i < table->members.count; i++) {
        keel_array_add(&image->types, table->members.items[i].type);
        regroups |= has_changed_kind(&table->members.items[i]);
        ok = check_member(reading, table, &table->members.items[i]);
    }
    // Regrouping reads the values as their types, and in the archive they are not aligned.
    for (size_t i = 0; ok && i < table->members.count; i++) {
        ok = take_values(reading, table, &table->members.items[i], !regroups);
    }
    ok = ok && (regroups ? keel_reading_regroup(reading, table) : add_chunks(reading, table));
    for (size_t i = 0; i < table->members.count; i++) {
        destroy_values(table, &table->members.items[i]);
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
    ok = ok && keel_image_check(&reading->saved->image, desc->merges_into, reading->error);
    if (ok) {
        keel_image_drop_unshared(&reading->saved->image);
    }
    return ok;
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
        keel_array_free(&table->members);
    }
    keel_array_free(&reading.tables);
    keel_set_free(&reading.changed_kinds);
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
