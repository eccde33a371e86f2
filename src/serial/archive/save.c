// One value or object, as an archive with one section.
#include <keel/serial/save.h>

#include "serial/archive/reader.h"
#include "serial/archive/writer.h"

#include <keel/core/memory.h>

#define SECTION "value"

static const KeelType *pointer_to(const KeelType *class) {
    KeelString spelling = keel_string_format("%s *", class->name);
    const KeelType *pointer = keel_type_declare(spelling.chars);
    keel_string_free(&spelling);
    return pointer;
}

static KeelArchive *archive_of(KeelValue value, const KeelValueSaveDesc *desc, KeelError *error) {
    KEEL_REQUIRE(value.type && (value.data || value.type->kind != KEEL_KIND_CLASS),
                 "keel_value_save: there is no value, or the object is null");
    KeelArchiveWriter *writer =
        keel_archive_writer_create(&(KeelArchiveWriterDesc){.within = desc ? desc->within : NULL});
    if (value.type->kind == KEEL_KIND_CLASS) {
        keel_writer_include(writer, value.data);
        keel_archive_write(writer, SECTION, (KeelValue){pointer_to(value.type), &value.data});
    } else {
        keel_archive_write(writer, SECTION, value);
    }
    return keel_archive_writer_finish(writer, error);
}

bool keel_value_save(KeelValue value, const char *path, const KeelValueSaveDesc *desc,
                     KeelError *error) {
    KeelArchive *archive = archive_of(value, desc, error);
    bool ok =
        archive && keel_archive_save(archive, path, desc ? desc->format : KEEL_FORMAT_AUTO, error);
    keel_archive_free(archive);
    return ok;
}

bool keel_value_encode(KeelValue value, KeelString *bytes, const KeelValueSaveDesc *desc,
                       KeelError *error) {
    KeelArchive *archive = archive_of(value, desc, error);
    if (archive) {
        keel_string_free(bytes);
        *bytes = keel_archive_into_bytes(archive, desc ? desc->format : KEEL_FORMAT_AUTO);
    }
    return archive != NULL;
}

// A struct converts to any other, field by field, but a file of another kind is a mistake.
static bool holds(KeelArchiveReader *reader, size_t section, const KeelType *type) {
    const KeelType *stored = reader->archive->sections.items[section].type;
    if (stored->kind == KEEL_KIND_STRUCT && keel_archive_section_type(reader, section) != type) {
        keel_archive_reader_fail(reader, KEEL_ERROR_TYPE, "this holds a %s, not a %s", stored->name,
                                 type->name);
    }
    return !keel_reader_has_failed(reader);
}

// Uses the archive up, which may be null. With `is_needed`, a null pointer is a failure.
static bool read_value(KeelArchive *archive, const KeelType *type, void *value, bool is_needed,
                       const KeelValueLoadDesc *desc, KeelError *error) {
    if (!archive) {
        return false;
    }
    KeelArchiveReader *reader = keel_archive_reader_create(archive, desc);
    size_t section = keel_archive_find_section(archive, SECTION);
    void *loaded = keel_alloc_array(1, type->size, type->alignment);
    if (section == KEEL_NOT_FOUND) {
        keel_archive_reader_fail(reader, KEEL_ERROR_NOT_FOUND,
                                 "this holds no single value; is it a save game?");
    } else if (holds(reader, section, type)) {
        keel_archive_take(reader, section, type, loaded, 1);
    }
    if (is_needed && !*(void **)loaded) {
        keel_archive_reader_fail(reader, KEEL_ERROR_TYPE, "this holds no %s", type->element->name);
    }
    bool ok = keel_archive_reader_finish(reader, error);
    if (ok) {
        keel_swap_saved(type, value, loaded);
    }
    keel_value_destroy(type, loaded);
    keel_free(loaded);
    keel_archive_free(archive);
    return ok;
}

static KeelArchive *decode(const KeelString *bytes, KeelError *error) {
    return keel_archive_decode(keel_string_chars(bytes), bytes->length, NULL, error);
}

bool keel_value_load(const KeelType *type, void *value, const char *path,
                     const KeelValueLoadDesc *desc, KeelError *error) {
    return read_value(keel_archive_load(path, error), type, value, false, desc, error);
}

bool keel_value_decode(const KeelType *type, void *value, const KeelString *bytes,
                       const KeelValueLoadDesc *desc, KeelError *error) {
    return read_value(decode(bytes, error), type, value, false, desc, error);
}

static void *read_object(KeelArchive *archive, const KeelType *type, const KeelValueLoadDesc *desc,
                         KeelError *error) {
    KEEL_REQUIRE(type->kind == KEEL_KIND_CLASS && desc && desc->outer,
                 "keel_object_load: %s is not a class, or there is no outer", type->name);
    void *object = NULL;
    read_value(archive, pointer_to(type), &object, true, desc, error);
    return object;
}

void *keel_object_load(const KeelType *type, const char *path, const KeelValueLoadDesc *desc,
                       KeelError *error) {
    return read_object(keel_archive_load(path, error), type, desc, error);
}

void *keel_object_decode(const KeelType *type, const KeelString *bytes,
                         const KeelValueLoadDesc *desc, KeelError *error) {
    return read_object(decode(bytes, error), type, desc, error);
}
