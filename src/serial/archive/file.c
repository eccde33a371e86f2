// Chooses among the formats, in memory and in files.
#include "serial/archive/state.h"

#include <keel/core/platform/file.h>

enum {
    FIRST_LOOK_SIZE = 16 << 10,
    LOOK_GROWTH = 16,
};

KeelFormat keel_format_of_path(const char *path, KeelError *error) {
    KeelString lower = keel_string(path);
    keel_string_to_lower(&lower);
    KeelFormat format = keel_string_ends_with(&lower, ".keel")   ? KEEL_FORMAT_BINARY
                        : keel_string_ends_with(&lower, ".json") ? KEEL_FORMAT_JSON
                        : keel_string_ends_with(&lower, ".xml")  ? KEEL_FORMAT_XML
                                                                 : KEEL_FORMAT_AUTO;
    keel_string_free(&lower);
    if (format == KEEL_FORMAT_AUTO) {
        keel_fail_at(error, KEEL_ERROR_INVALID, (KeelPlace){.file = path},
                     "this name gives no format; end it in .keel, .json or .xml");
    }
    return format;
}

static bool is_text(KeelFormat format) {
    return format == KEEL_FORMAT_JSON || format == KEEL_FORMAT_XML;
}

KeelString keel_archive_encode(const KeelArchive *archive, KeelFormat format) {
    if (is_text(format)) {
        return keel_text_format_encode(archive, format);
    }
    KeelString data = {0};
    keel_string_reserve(&data, archive->data.length + archive->data.length / 8);
    keel_string_append_bytes(&data, archive->data.chars, archive->data.length);
    return keel_binary_wrap(archive, data, format != KEEL_FORMAT_BINARY_UNCOMPRESSED);
}

KeelString keel_archive_into_bytes(KeelArchive *archive, KeelFormat format) {
    KeelString bytes;
    // The header of an archive that was decoded may lie in its data.
    if (is_text(format) || archive->data.capacity == 0 ||
        (archive->header && archive->header->data.capacity == 0)) {
        bytes = keel_archive_encode(archive, format);
    } else {
        bytes = keel_binary_wrap(archive, archive->data, format != KEEL_FORMAT_BINARY_UNCOMPRESSED);
        archive->data = (KeelString){0};
    }
    keel_archive_free(archive);
    return bytes;
}

bool keel_archive_save(const KeelArchive *archive, const char *path, KeelFormat format,
                       KeelError *error) {
    format = format == KEEL_FORMAT_AUTO ? keel_format_of_path(path, error) : format;
    if (format == KEEL_FORMAT_AUTO) {
        return false;
    }
    KeelString bytes = keel_archive_encode(archive, format);
    bool ok = bytes.length <= KEEL_FILE_MAX_SIZE
                  ? keel_file_write(path, bytes.chars, bytes.length, error)
                  : keel_fail_at(error, KEEL_ERROR_LIMIT, (KeelPlace){.file = path},
                                 "this would be past the limit of 1 GiB for a file, and could not "
                                 "be loaded; %s",
                                 format == KEEL_FORMAT_BINARY ? "split it" : "save it as .keel");
    keel_string_free(&bytes);
    return ok;
}

KeelArchive *keel_archive_decode(const void *bytes, size_t size, const char *file,
                                 KeelError *error) {
    return keel_binary_has_magic(bytes, size)
               ? keel_binary_decode(bytes, size, file, error)
               : keel_text_format_decode(bytes, size, file, false, error);
}

// Hands the bytes to the archive, which may be null, if it borrows from them.
static KeelArchive *settle_bytes(KeelArchive *archive, KeelString *bytes) {
    if (archive && keel_binary_has_magic(bytes->chars, bytes->length)) {
        keel_array_add(&archive->store, (void *)bytes->chars);
    } else {
        keel_string_free(bytes);
    }
    return archive;
}

KeelArchive *keel_archive_load(const char *path, KeelError *error) {
    KeelString bytes = {0};
    if (!keel_file_read(path, &bytes, error)) {
        return NULL;
    }
    return settle_bytes(keel_archive_decode(bytes.chars, bytes.length, path, error), &bytes);
}

static KeelArchive *load_binary_header(const char *path, KeelString *bytes, KeelError *error) {
    KeelExtent header;
    if (!keel_binary_find_header(bytes, path, &header, error)) {
        return NULL;
    }
    if (header.size == 0) {
        keel_fail_at(error, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = path},
                     "this file has no header");
        return NULL;
    }
    return keel_file_read_part(path, header.start, header.size, bytes, error)
               ? keel_binary_decode_header(bytes->chars, bytes->length, path, error)
               : NULL;
}

// Only the parser knows where the header ends, so it gets ever more of the text.
static KeelArchive *load_text_header(const char *path, KeelString *bytes, KeelError *error) {
    for (size_t asked = FIRST_LOOK_SIZE;; asked *= LOOK_GROWTH) {
        if (asked > FIRST_LOOK_SIZE && !keel_file_read_part(path, 0, asked, bytes, error)) {
            return NULL;
        }
        KeelArchive *header =
            keel_text_format_decode(bytes->chars, bytes->length, path, true, error);
        if (header || bytes->length < asked) {
            return header;
        }
    }
}

KeelArchive *keel_archive_load_header(const char *path, KeelError *error) {
    KeelString bytes = {0};
    if (!keel_file_read_part(path, 0, FIRST_LOOK_SIZE, &bytes, error)) {
        return NULL;
    }
    KeelArchive *header = keel_binary_has_magic(bytes.chars, bytes.length)
                              ? load_binary_header(path, &bytes, error)
                              : load_text_header(path, &bytes, error);
    return settle_bytes(header, &bytes);
}
