// Decodes any bytes as an archive; a binary one gets right checksums first. What is accepted must
// convert without a change, load or say why not, and save again.
#include "fuzz.h"
#include "serial/seal.h"

#include <keel/serial/archive.h>

static KeelArchive *decode_own(const KeelString *bytes) {
    KeelError error;
    KeelArchive *archive = keel_archive_decode(bytes->chars, bytes->length, NULL, &error);
    KEEL_REQUIRE(archive || error.code == KEEL_ERROR_LIMIT, "Keel refuses what it wrote: %u:%u: %s",
                 error.line, error.column, error.cause);
    return archive;
}

static void check_conversions(const KeelArchive *archive) {
    KeelString json = keel_archive_encode(archive, KEEL_FORMAT_JSON);
    for (KeelFormat format = KEEL_FORMAT_BINARY_UNCOMPRESSED; format <= KEEL_FORMAT_XML; format++) {
        KeelString bytes = keel_archive_encode(archive, format);
        KeelArchive *converted = decode_own(&bytes);
        if (converted) {
            KeelString again = keel_archive_into_bytes(converted, KEEL_FORMAT_JSON);
            KEEL_REQUIRE(keel_string_equal(&again, &json), "format %d has changed it", format);
            keel_string_free(&again);
        }
        keel_string_free(&bytes);
    }
    keel_string_free(&json);
}

static void load_first_value(const KeelArchive *archive, size_t section, void *root) {
    KeelChanges report = {0};
    KeelArchiveReader *reader =
        keel_archive_reader_create(archive, &(KeelArchiveReaderDesc){root, .report = &report});
    const KeelType *type = keel_archive_section_type(reader, section);
    if (!type || type->kind == KEEL_KIND_CLASS || type->size == 0 || type->size > FUZZ_BUDGET) {
        keel_archive_reader_abandon(reader);
        return;
    }
    void *value = keel_alloc_aligned(type->size, type->alignment);
    keel_archive_take(reader, section, type, value, 1);
    if (keel_archive_reader_finish(reader, NULL)) {
        KeelArchiveWriter *writer = keel_archive_writer_create(NULL);
        keel_archive_write(writer, "again", (KeelValue){type, value});
        KeelError error;
        KeelArchive *saved = keel_archive_writer_finish(writer, &error);
        KEEL_REQUIRE(saved || error.code == KEEL_ERROR_LIMIT, "%s", error.cause);
        if (saved) {
            check_conversions(saved);
        }
        keel_archive_free(saved);
    }
    keel_value_destroy(type, value);
    keel_free(value);
    keel_changes_free(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    keel_memory_set_budget(FUZZ_BUDGET);
    KeelString bytes = keel_string_from((const char *)data, size);
    if (size >= sizeof(Preamble) && data[0] == 0x89) {
        seal(&bytes, preamble_of(&bytes));
    }
    KeelError error = {0};
    KeelArchive *archive = keel_archive_decode(bytes.chars, size, "input", &error);
    KEEL_REQUIRE(archive || error.cause[0], "a failure has no cause");
    if (archive) {
        check_conversions(archive);
        void *root = keel_heap_create(KEEL_TYPE(KeelObject));
        for (size_t i = 0; i < keel_archive_section_count(archive); i++) {
            load_first_value(archive, i, root);
        }
        keel_heap_destroy(root);
        fuzz_drop_stand_ins();
    }
    keel_archive_free(archive);
    keel_string_free(&bytes);
    return 0;
}
