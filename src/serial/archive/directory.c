// The end of the binary format's body: the types, and the lists of sections and of objects.
#include "serial/archive/reference.h"
#include "serial/archive/state.h"

#include <keel/core/memory.h>

enum {
    CODE_STRUCT = 's',
    CODE_CLASS = 'c',
    CODE_ENUM = 'e',
    // What one entry of a list may take in memory, with its part of the schema, generously.
    BYTES_OF_AN_ENTRY = 512,
};

static void put_name(KeelString *bytes, const char *name) {
    keel_put_text(bytes, keel_string_borrow(name));
}

static void put_type(KeelString *bytes, const KeelTypeDesc *desc) {
    put_name(bytes, desc->name);
    keel_put_number(bytes, desc->kind == KEEL_KIND_ENUM    ? CODE_ENUM
                           : desc->kind == KEEL_KIND_CLASS ? CODE_CLASS
                                                           : CODE_STRUCT);
    keel_put_number(bytes, desc->flags);
    if (desc->kind == KEEL_KIND_ENUM) {
        keel_put_number(bytes, desc->size);
        keel_put_number(bytes, desc->value_count);
        for (size_t i = 0; i < desc->value_count; i++) {
            put_name(bytes, desc->values[i].name);
            keel_put_signed(bytes, desc->values[i].value);
        }
        return;
    }
    if (desc->kind == KEEL_KIND_CLASS) {
        put_name(bytes, desc->parent);
    }
    keel_put_number(bytes, desc->property_count);
    for (size_t i = 0; i < desc->property_count; i++) {
        put_name(bytes, desc->properties[i].name);
        put_name(bytes, desc->properties[i].type);
        keel_put_number(bytes, (desc->properties[i].flags & KEEL_PROPERTY_OPTIONAL) != 0);
    }
}

void keel_directory_put(KeelString *bytes, const KeelArchive *archive) {
    // Apart, because the names may lie in `bytes`, which moves as it grows.
    KeelString directory = {0};
    keel_put_number(&directory, archive->types.count);
    for (size_t i = 0; i < archive->types.count; i++) {
        put_type(&directory, &archive->types.items[i]);
    }
    keel_put_number(&directory, archive->sections.count);
    for (size_t i = 0; i < archive->sections.count; i++) {
        const KeelStoredSection *section = &archive->sections.items[i];
        put_name(&directory, section->name);
        put_name(&directory, section->type->name);
        keel_put_number(&directory, section->count);
    }
    keel_put_number(&directory, archive->objects.count);
    for (size_t i = 0; i < archive->objects.count; i++) {
        const KeelStoredObject *object = &archive->objects.values[i];
        keel_put_number(&directory, archive->objects.keys[i]);
        put_name(&directory, object->type->name);
        keel_put_text(&directory, object->outer);
        keel_put_text(&directory, object->name);
    }
    keel_string_append_bytes(bytes, directory.chars, directory.length);
    keel_string_free(&directory);
}

typedef struct Directory {
    KeelArchive *archive;
    KeelByteCursor cursor;
    size_t entries_left; // Within the memory budget.
    KeelError *error;
    bool has_error;
} Directory;

static bool is_going(const Directory *directory) {
    return !directory->cursor.failed;
}

static void stop_with_error(Directory *directory) {
    directory->has_error = true;
    keel_cursor_fail(&directory->cursor);
}

static size_t take_entry_count(Directory *directory) {
    size_t count = keel_take_count(&directory->cursor);
    if (count > directory->entries_left) {
        keel_fail(directory->error, KEEL_ERROR_LIMIT,
                  "this file lists more than fits the memory budget of %zu bytes",
                  keel_memory_budget());
        stop_with_error(directory);
        return 0;
    }
    directory->entries_left -= count;
    return count;
}

static const char *take_name(Directory *directory) {
    KeelString text = keel_take_text(&directory->cursor);
    if (!keel_is_plain_text(text)) {
        keel_cursor_fail(&directory->cursor);
    }
    return text.chars;
}

static uint32_t take_small_number(Directory *directory, uint32_t largest) {
    uint64_t number = keel_take_number(&directory->cursor);
    return (uint32_t)(number <= largest ? number : keel_cursor_fail(&directory->cursor));
}

static void take_enum(Directory *directory, KeelTypeDesc *desc) {
    desc->size = desc->alignment = take_small_number(directory, sizeof(uint64_t));
    desc->value_count = take_entry_count(directory);
    KeelEnumValue *values =
        KEEL_STORE_NEW(&directory->archive->store, KeelEnumValue, desc->value_count);
    for (size_t i = 0; i < desc->value_count; i++) {
        values[i].name = take_name(directory);
        values[i].value = keel_take_signed(&directory->cursor);
    }
    desc->values = values;
}

static void take_fields(Directory *directory, KeelTypeDesc *desc) {
    desc->property_count = take_entry_count(directory);
    KeelPropertyDesc *fields =
        KEEL_STORE_NEW(&directory->archive->store, KeelPropertyDesc, desc->property_count);
    for (size_t i = 0; i < desc->property_count; i++) {
        fields[i].name = take_name(directory);
        fields[i].type = take_name(directory);
        fields[i].flags = take_small_number(directory, 1) ? KEEL_PROPERTY_OPTIONAL : 0;
    }
    desc->properties = fields;
}

static void take_type(Directory *directory, KeelTypeDesc *desc) {
    desc->name = take_name(directory);
    uint64_t code = keel_take_number(&directory->cursor);
    desc->flags = take_small_number(directory, KEEL_STORED_TYPE_FLAGS);
    if (code == CODE_ENUM) {
        desc->kind = KEEL_KIND_ENUM;
        take_enum(directory, desc);
    } else if (code == CODE_CLASS || code == CODE_STRUCT) {
        desc->kind = code == CODE_CLASS ? KEEL_KIND_CLASS : KEEL_KIND_STRUCT;
        const char *parent = code == CODE_CLASS ? take_name(directory) : "";
        desc->parent = *parent ? parent : NULL;
        take_fields(directory, desc);
    } else {
        keel_cursor_fail(&directory->cursor);
    }
}

static void take_types(Directory *directory) {
    KeelArchive *archive = directory->archive;
    for (size_t left = take_entry_count(directory); left > 0 && is_going(directory); left--) {
        take_type(directory, keel_array_add_zeroed(&archive->types));
    }
    if (is_going(directory) && !keel_archive_settle_types(archive, directory->error)) {
        stop_with_error(directory);
    }
}

static const KeelType *take_spelling(Directory *directory) {
    const char *spelling = take_name(directory);
    if (!is_going(directory)) {
        return NULL;
    }
    const KeelType *type = keel_archive_resolve(directory->archive, spelling, directory->error);
    if (!type) {
        stop_with_error(directory);
    }
    return type;
}

static void take_sections(Directory *directory) {
    for (size_t left = take_entry_count(directory); left > 0 && is_going(directory); left--) {
        KeelStoredSection *section = keel_array_add_zeroed(&directory->archive->sections);
        section->name = take_name(directory);
        section->type = take_spelling(directory);
        section->count = keel_take_number(&directory->cursor);
    }
}

static bool has_good_outer(const KeelArchive *archive, const KeelStoredObject *object) {
    KeelReference outer = keel_reference_parse(object->outer);
    return outer.kind == KEEL_REFERENCE_SAVED ? keel_map_contains(&archive->objects, outer.number)
                                              : outer.kind != KEEL_REFERENCE_MALFORMED;
}

static void take_objects(Directory *directory) {
    KeelArchive *archive = directory->archive;
    KeelByteCursor *cursor = &directory->cursor;
    for (size_t left = take_entry_count(directory); left > 0 && is_going(directory); left--) {
        KeelStoredObject *object =
            keel_map_find_or_add(&archive->objects, keel_take_number(cursor));
        bool is_new = !object->type;
        object->type = take_spelling(directory);
        object->outer = keel_take_text(cursor);
        object->name = keel_take_text(cursor);
        if (!is_new || !object->type || object->type->kind != KEEL_KIND_CLASS ||
            object->name.length > KEEL_NAME_MAX_LENGTH ||
            strlen(object->name.chars) != object->name.length) {
            keel_cursor_fail(cursor);
        }
    }
    for (size_t i = 0; i < archive->objects.count && is_going(directory); i++) {
        if (!has_good_outer(archive, &archive->objects.values[i])) {
            keel_cursor_fail(cursor);
        }
    }
}

static KeelExtent pass_values(KeelValueCheck *check, const KeelType *type, size_t count) {
    const char *start = check->cursor->next;
    keel_check_values(check, type, count);
    return (KeelExtent){(size_t)(start - check->archive->data.chars),
                        (size_t)(check->cursor->next - start)};
}

static bool check_values(KeelArchive *archive, KeelError *error) {
    KeelByteCursor cursor = keel_archive_cursor(
        archive, (KeelExtent){KEEL_PREAMBLE_SIZE, archive->data.length - KEEL_PREAMBLE_SIZE});
    KeelValueCheck check = {.archive = archive, .cursor = &cursor};
    KeelExtent last = {KEEL_PREAMBLE_SIZE, 0};
    for (size_t i = 0; i < archive->sections.count && !cursor.failed; i++) {
        KeelStoredSection *section = &archive->sections.items[i];
        last = section->values = pass_values(&check, section->type, section->count);
    }
    for (size_t i = 0; i < archive->objects.count && !cursor.failed; i++) {
        KeelStoredObject *object = &archive->objects.values[i];
        last = object->value = pass_values(&check, object->type, 1);
    }
    return (!cursor.failed && cursor.next == cursor.end) ||
           keel_fail(error, KEEL_ERROR_SYNTAX, "this file is malformed at byte %zu of its body: %s",
                     (check.fault ? check.fault_offset : last.start) - KEEL_PREAMBLE_SIZE,
                     check.fault ? check.fault
                                 : "the values from there on are longer or shorter than the data");
}

bool keel_directory_take(KeelArchive *archive, KeelByteCursor cursor, KeelError *error) {
    Directory directory = {archive, cursor, keel_memory_budget() / BYTES_OF_AN_ENTRY, error, false};
    take_types(&directory);
    take_sections(&directory);
    take_objects(&directory);
    if (directory.has_error) {
        return false;
    }
    if (!is_going(&directory) || directory.cursor.next != directory.cursor.end) {
        return keel_fail(error, KEEL_ERROR_SYNTAX,
                         "this file's list of types, sections and objects is malformed");
    }
    return check_values(archive, error);
}
