// Spells an archive as JSON or XML: its header, types, sections and objects.
#include "serial/archive/text.h"

#include <inttypes.h>

static void write_flags(KeelMarkup *markup, uint32_t flags) {
    static const char *const words[] = KEEL_TYPE_FLAG_WORDS;
    KeelString text = {0};
    for (size_t bit = 0; bit < KEEL_COUNT(words); bit++) {
        if (flags & (1U << bit)) {
            keel_string_append_format(&text, "%s%s", text.length ? " " : "", words[bit]);
        }
    }
    if (text.length > 0) {
        keel_markup_attribute(markup, "flags", text.chars);
    }
    keel_string_free(&text);
}

static void write_enum_values(KeelMarkup *markup, const KeelTypeDesc *desc) {
    keel_markup_number_attribute(markup, "size", desc->size);
    keel_markup_begin_record(markup, "values", false);
    for (size_t i = 0; i < desc->value_count; i++) {
        KeelString number = keel_string_format("%" PRId64, desc->values[i].value);
        keel_markup_word(markup, desc->values[i].name, number.chars);
        keel_string_free(&number);
    }
    keel_markup_end(markup);
}

static void write_type(KeelMarkup *markup, const KeelTypeDesc *desc) {
    keel_markup_begin_record(markup, NULL, desc->kind != KEEL_KIND_ENUM && !desc->property_count);
    keel_markup_attribute(markup, "name", desc->name);
    keel_markup_attribute(markup, "kind",
                          desc->kind == KEEL_KIND_ENUM    ? "enum"
                          : desc->kind == KEEL_KIND_CLASS ? "class"
                                                          : "struct");
    write_flags(markup, desc->flags);
    if (desc->parent) {
        keel_markup_attribute(markup, "parent", desc->parent);
    }
    if (desc->kind == KEEL_KIND_ENUM) {
        write_enum_values(markup, desc);
    } else if (desc->property_count > 0) {
        keel_markup_begin_record(markup, "fields", false);
        for (size_t i = 0; i < desc->property_count; i++) {
            keel_markup_string(markup, desc->properties[i].name,
                               keel_string_borrow(desc->properties[i].type));
        }
        keel_markup_end(markup);
    }
    keel_markup_end(markup);
}

static void write_section(KeelTextWriter *writer, const KeelStoredSection *section) {
    KeelMarkup *markup = &writer->markup;
    keel_markup_begin_record(markup, NULL, false);
    keel_markup_attribute(markup, "name", section->name);
    keel_markup_attribute(markup, "type", section->type->name);
    writer->cursor = keel_archive_cursor(writer->archive, section->values);
    if (section->count == 1) {
        keel_text_write_value(writer, "value", section->type);
    } else {
        keel_markup_begin_list(markup, "values", "item", false);
        for (size_t i = 0; i < section->count; i++) {
            keel_text_write_value(writer, NULL, section->type);
        }
        keel_markup_end(markup);
    }
    keel_markup_end(markup);
}

static void write_object(KeelTextWriter *writer, uint64_t id, const KeelStoredObject *object) {
    KeelMarkup *markup = &writer->markup;
    keel_markup_begin_record(markup, NULL, false);
    keel_markup_number_attribute(markup, "id", id);
    keel_markup_attribute(markup, "type", object->type->name);
    if (object->outer.length > 0) {
        keel_markup_string(markup, "outer", object->outer);
    }
    if (object->name.length > 0) {
        keel_markup_string(markup, "name", object->name);
    }
    writer->cursor = keel_archive_cursor(writer->archive, object->value);
    keel_text_write_value(writer, "value", object->type);
    keel_markup_end(markup);
}

static void write_contents(KeelTextWriter *writer, const KeelArchive *archive) {
    KeelMarkup *markup = &writer->markup;
    writer->archive = archive;
    keel_markup_begin_list(markup, "types", "type", false);
    for (size_t i = 0; i < archive->types.count; i++) {
        write_type(markup, &archive->types.items[i]);
    }
    keel_markup_end(markup);
    keel_markup_begin_list(markup, "sections", "section", false);
    for (size_t i = 0; i < archive->sections.count; i++) {
        write_section(writer, &archive->sections.items[i]);
    }
    keel_markup_end(markup);
    if (archive->objects.count > 0) {
        keel_markup_begin_list(markup, "objects", "object", false);
        for (size_t i = 0; i < archive->objects.count; i++) {
            write_object(writer, archive->objects.keys[i], &archive->objects.values[i]);
        }
        keel_markup_end(markup);
    }
}

// No line break follows the end, so that a file with any byte missing is refused.
KeelString keel_text_format_encode(const KeelArchive *archive, KeelFormat format) {
    KeelTextWriter writer = {.markup.is_xml = format == KEEL_FORMAT_XML};
    keel_markup_begin_record(&writer.markup, NULL, false);
    keel_markup_attribute(&writer.markup, "format", "keel");
    keel_markup_number_attribute(&writer.markup, "version", KEEL_ARCHIVE_VERSION);
    if (archive->header) {
        keel_markup_begin_record(&writer.markup, "header", false);
        write_contents(&writer, archive->header);
        keel_markup_end(&writer.markup);
    }
    write_contents(&writer, archive);
    keel_markup_end(&writer.markup);
    keel_string_free(&writer.word);
    return writer.markup.json.text;
}
