// Reads an archive from JSON or XML.
//
// Where the keys come in the order in which Keel writes them, a section's values are packed as they
// are parsed; in any other order they are packed from the tree. A field that some value lacks must
// be packed as optional from the start, so a text with such fields is read twice.
#include "serial/archive/text.h"
#include "serial/document_builder.h"

#include <keel/core/memory.h>
#include <keel/core/platform/file.h>

#include <inttypes.h>

enum {
    VALUES_DEPTH = 4 // The root, its sections, one section and its values.
};

// One pass over a text.
typedef struct Pass {
    const KeelString *source;
    const char *file;
    bool is_xml, is_utf8;
    KeelFieldNames optional;
    KeelTextReader reader;
    bool is_streaming; // The last section has been started from the parser.
    bool has_failed;
    KeelArchive *header;
    KeelError *error;
} Pass;

static KeelTextReader start_reader(const Pass *pass) {
    KeelTextReader reader = {.archive = keel_archive_new(pass->file),
                             .is_xml = pass->is_xml,
                             .size_limit = keel_memory_budget() / 4, // The data grows by doubling.
                             .error = pass->error};
    keel_archive_start_data(reader.archive, 0);
    return reader;
}

// Gives the archive if all is well.
static KeelArchive *finish_reader(Pass *pass, KeelTextReader *reader, bool ok) {
    for (size_t i = 0; i < reader->missed.count; i++) {
        const KeelProperty *field = reader->missed.keys[i];
        KeelString name = keel_string_format("%s.%s", field->owner->name, field->name);
        keel_set_add(&pass->optional, name);
        keel_string_free(&name);
    }
    keel_array_free(&reader->mentions);
    keel_set_free(&reader->missed);
    keel_map_free(&reader->skipped);
    keel_string_free(&reader->bytes);
    if (!ok) {
        keel_archive_free(reader->archive);
    }
    return ok ? reader->archive : NULL;
}

static bool check_version(KeelTextReader *reader, const KeelNode *node) {
    int64_t version;
    return keel_text_read_integer(reader, node, KEEL_TYPE(uint64_t), &version) &&
           keel_archive_check_version((uint64_t)version, keel_node_place(node), reader->error);
}

static bool check_root(KeelTextReader *reader, const KeelNode *root) {
    const char *format = keel_node_string(keel_text_member(reader, root, "format"));
    if (!format || strcmp(format, "keel") != 0) {
        return keel_text_refuse(reader, KEEL_ERROR_INVALID, root,
                                "this is no file that Keel saved: its \"format\" is not \"keel\"");
    }
    const KeelNode *version = keel_text_need(reader, root, "version");
    return version && check_version(reader, version);
}

static const KeelType *need_type(KeelTextReader *reader, const KeelNode *record) {
    const char *spelling = keel_text_need_name(reader, record, "type");
    const KeelType *type =
        spelling ? keel_archive_resolve(reader->archive, spelling, reader->error) : NULL;
    if (spelling && !type) {
        keel_error_locate(reader->error, keel_node_place(keel_text_member(reader, record, "type")));
    }
    return type;
}

static bool start_section(KeelTextReader *reader, const KeelNode *record) {
    KeelStoredSection *section = keel_array_add_zeroed(&reader->archive->sections);
    section->values.start = reader->archive->data.length;
    section->name = keel_text_need_name(reader, record, "name");
    section->type = section->name ? need_type(reader, record) : NULL;
    return section->type != NULL;
}

static bool add_value(KeelTextReader *reader, const KeelNode *node) {
    KeelStoredSection *section = &keel_array_last(&reader->archive->sections);
    bool ok = keel_text_read_value(reader, node, section->type);
    section->count++;
    section->values.size = reader->archive->data.length - section->values.start;
    return ok;
}

static bool read_section(KeelTextReader *reader, const KeelNode *record, bool was_streamed) {
    const KeelNode *value = keel_text_member(reader, record, "value");
    const KeelNode *values = keel_text_member(reader, record, "values");
    if (!value == !values) {
        return keel_text_refuse(reader, KEEL_ERROR_INVALID, record,
                                "a section needs either \"value\" or \"values\"");
    }
    if (!was_streamed && !start_section(reader, record)) {
        return false;
    }
    KeelNode list = {.items = value, .count = 1};
    bool ok = value || keel_text_open(reader, values, KEEL_NODE_ARRAY, &list);
    for (size_t i = 0; ok && i < list.count; i++) {
        ok = add_value(reader, &list.items[i]);
    }
    return ok;
}

// Reads those that have not been read. If the last of the others was streamed, it is checked now.
static bool read_sections(KeelTextReader *reader, const KeelNode *list, bool was_streaming) {
    size_t done = reader->archive->sections.count;
    bool ok = true;
    for (size_t i = done - was_streaming; ok && i < list->count; i++) {
        KeelNode record;
        ok = keel_text_open(reader, &list->items[i], KEEL_NODE_OBJECT, &record) &&
             read_section(reader, &record, i < done);
    }
    return ok;
}

static bool read_placement(KeelTextReader *reader, const KeelNode *record,
                           KeelStoredObject *object) {
    const KeelNode *outer = keel_text_member(reader, record, "outer");
    const KeelNode *name = keel_text_member(reader, record, "name");
    KeelString text = {0};
    bool ok = !outer || keel_text_read_reference(reader, outer, NULL, &text);
    object->outer = keel_archive_keep_text(reader->archive, text);
    text = (KeelString){0};
    ok = ok && (!name || keel_text_read_name(reader, name, &text));
    object->name = keel_archive_keep_text(reader->archive, text);
    return ok;
}

static bool read_object(KeelTextReader *reader, const KeelNode *record) {
    KeelArchive *archive = reader->archive;
    const KeelNode *id_node = keel_text_need(reader, record, "id");
    const KeelNode *value = id_node ? keel_text_need(reader, record, "value") : NULL;
    int64_t id;
    if (!value || !keel_text_read_integer(reader, id_node, KEEL_TYPE(uint64_t), &id)) {
        return false;
    }
    KeelStoredObject *object = keel_map_find_or_add(&archive->objects, (uint64_t)id);
    if (object->type) {
        return keel_text_refuse(reader, KEEL_ERROR_DUPLICATE, id_node,
                                "an earlier object has this id");
    }
    object->type = need_type(reader, record);
    if (object->type && object->type->kind != KEEL_KIND_CLASS) {
        return keel_text_refuse(reader, KEEL_ERROR_TYPE, record, "%s is no class",
                                object->type->name);
    }
    object->value.start = archive->data.length;
    bool ok = object->type && read_placement(reader, record, object) &&
              keel_text_read_value(reader, value, object->type);
    object->value.size = archive->data.length - object->value.start;
    return ok;
}

static bool check_mention(const KeelTextReader *reader, const KeelMention *mention) {
    const KeelStoredObject *object = keel_map_find(&reader->archive->objects, mention->id);
    KeelPlace place = {reader->archive->file.chars, mention->line, mention->column};
    if (!object) {
        return keel_fail_at(reader->error, KEEL_ERROR_NOT_FOUND, place,
                            "no object has the id %" PRIu64, mention->id);
    }
    return !mention->wanted || keel_stored_is_a(object->type, mention->wanted) ||
           keel_fail_at(reader->error, KEEL_ERROR_TYPE, place,
                        "the object #%" PRIu64 " is a %s, and this takes a %s", mention->id,
                        object->type->name, mention->wanted->name);
}

static bool read_objects(KeelTextReader *reader, const KeelNode *node) {
    KeelNode list = {0};
    bool ok = !node || keel_text_open(reader, node, KEEL_NODE_ARRAY, &list);
    for (size_t i = 0; ok && i < list.count; i++) {
        KeelNode record;
        ok = keel_text_open(reader, &list.items[i], KEEL_NODE_OBJECT, &record) &&
             read_object(reader, &record);
    }
    for (size_t i = 0; ok && i < reader->mentions.count; i++) {
        ok = check_mention(reader, &reader->mentions.items[i]);
    }
    return ok;
}

static bool read_types_once(const Pass *pass, KeelTextReader *reader, const KeelNode *record) {
    const KeelNode *types = keel_text_need(reader, record, "types");
    return types &&
           (reader->archive->schema || keel_text_read_types(reader, types, &pass->optional));
}

static bool read_contents(const Pass *pass, KeelTextReader *reader, const KeelNode *record,
                          bool was_streaming) {
    const KeelNode *sections =
        read_types_once(pass, reader, record) ? keel_text_need(reader, record, "sections") : NULL;
    KeelNode list;
    return sections && keel_text_open(reader, sections, KEEL_NODE_ARRAY, &list) &&
           read_sections(reader, &list, was_streaming) &&
           read_objects(reader, keel_text_member(reader, record, "objects"));
}

static KeelArchive *read_header(Pass *pass, const KeelNode *node) {
    KeelTextReader reader = start_reader(pass);
    KeelNode record;
    bool ok = keel_text_open(&reader, node, KEEL_NODE_OBJECT, &record) &&
              read_contents(pass, &reader, &record, false);
    return finish_reader(pass, &reader, ok);
}

// The open node at that depth, with the items that it has so far.
static KeelNode open_node(const KeelDocumentBuilder *builder, size_t depth) {
    KeelNode node = builder->nodes.items[builder->open[depth]];
    node.items = &builder->nodes.items[builder->open[depth] + 1];
    node.count = depth + 1 < builder->depth
                     ? (uint32_t)(builder->open[depth + 1] - builder->open[depth] - 1)
                     : 0;
    return node;
}

static bool is_member(const KeelNode *node, const char *key) {
    return node->key && strcmp(node->key, key) == 0;
}

static bool wants_values(void *context, const KeelDocumentBuilder *builder) {
    Pass *pass = context;
    KeelTextReader *reader = &pass->reader;
    if (builder->depth != VALUES_DEPTH || pass->has_failed) {
        return false;
    }
    KeelNode root = open_node(builder, 0), list = open_node(builder, 1);
    KeelNode section = open_node(builder, 2), values = open_node(builder, 3);
    if (!is_member(&list, "sections") || list.kind != KEEL_NODE_ARRAY ||
        !is_member(&values, "values") || values.kind != KEEL_NODE_ARRAY ||
        !keel_text_member(reader, &root, "format") || !keel_text_member(reader, &root, "version") ||
        !keel_text_member(reader, &root, "types") || !keel_text_member(reader, &section, "name") ||
        !keel_text_member(reader, &section, "type") ||
        list.count < reader->archive->sections.count) {
        return false;
    }
    pass->has_failed = !check_root(reader, &root) || !read_types_once(pass, reader, &root) ||
                       !read_sections(reader, &list, pass->is_streaming) ||
                       !start_section(reader, &section);
    pass->is_streaming = true;
    return true;
}

static bool take_value(void *context, const KeelNode *item) {
    Pass *pass = context;
    pass->has_failed = pass->has_failed || !add_value(&pass->reader, item);
    return !pass->has_failed;
}

static bool wants_root(void *context, const KeelDocumentBuilder *builder) {
    (void)context;
    return builder->depth == 1;
}

static bool take_header(void *context, const KeelNode *item) {
    Pass *pass = context;
    KeelNode alone = {.items = item, .count = item->key != NULL};
    if (keel_text_member(&pass->reader, &alone, "version")) {
        return check_version(&pass->reader, item);
    }
    if (is_member(item, "header")) {
        pass->header = read_header(pass, item);
    }
    return !is_member(item, "header");
}

static KeelDocument *parse(Pass *pass, const KeelItemSink *sink) {
    return pass->is_xml
               ? keel_xml_parse_into(pass->source, pass->is_utf8, pass->file, sink, pass->error)
               : keel_json_parse_into(keel_string_from(pass->source->chars, pass->source->length),
                                      pass->file, sink, pass->error);
}

static KeelArchive *pass_to_header(Pass *pass) {
    pass->reader = (KeelTextReader){.is_xml = pass->is_xml, .error = pass->error};
    pass->header = NULL;
    KeelDocument *document = parse(pass, &(KeelItemSink){wants_root, take_header, pass});
    if (document) {
        keel_fail_at(pass->error, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = pass->file},
                     "this file has no header");
    }
    keel_document_free(document);
    return pass->header;
}

static bool read_root(Pass *pass, const KeelNode *node) {
    KeelTextReader *reader = &pass->reader;
    KeelNode root;
    if (!keel_text_open(reader, node, KEEL_NODE_OBJECT, &root) || !check_root(reader, &root) ||
        !read_contents(pass, reader, &root, pass->is_streaming)) {
        return false;
    }
    const KeelNode *header = keel_text_member(reader, &root, "header");
    reader->archive->header = header ? read_header(pass, header) : NULL;
    return !header || reader->archive->header;
}

static KeelArchive *pass_over_all(Pass *pass) {
    pass->reader = start_reader(pass);
    pass->is_streaming = false;
    KeelDocument *document = parse(pass, &(KeelItemSink){wants_values, take_value, pass});
    bool ok = document && !pass->has_failed && read_root(pass, keel_document_root(document));
    keel_document_free(document);
    return finish_reader(pass, &pass->reader, ok);
}

// Zero if the text is blank.
static char first_sign(const KeelString *text) {
    size_t first = 0;
    while (first < text->length && strchr(" \t\r\n", text->chars[first])) {
        first++;
    }
    return (char)(first < text->length ? text->chars[first] : '\0');
}

static bool check_start(const KeelString *text, const char *file, KeelError *error) {
    char sign = first_sign(text);
    return (sign && strchr("{[</", sign)) ||
           keel_fail_at(error, KEEL_ERROR_SYNTAX, (KeelPlace){.file = file},
                        "this is no file that Keel saved: %s",
                        sign ? "it starts as none of its formats does (binary, JSON or XML)"
                             : "it is blank, or cut off at its start");
}

KeelArchive *keel_text_format_decode(const char *bytes, size_t size, const char *file,
                                     bool header_only, KeelError *error) {
    if (size > KEEL_FILE_MAX_SIZE) {
        keel_fail_at(error, KEEL_ERROR_LIMIT, (KeelPlace){.file = file},
                     "the text is past the size limit of 1 GiB");
        return NULL;
    }
    bool has_mark = size > 0 && (unsigned char)bytes[0] >= 0xef;
    KeelString source = has_mark ? keel_string_from(bytes, size)
                                 : (KeelString){size > 0 ? (char *)bytes : "", size, 0};
    KeelArchive *archive = NULL;
    if ((!has_mark || keel_file_decode_text(&source, file, error)) &&
        check_start(&source, file, error)) {
        Pass pass = {&source, file, first_sign(&source) == '<', has_mark, .error = error};
        archive = header_only ? pass_to_header(&pass) : pass_over_all(&pass);
        if (archive && pass.optional.count > 0) {
            keel_archive_free(archive);
            archive = header_only ? pass_to_header(&pass) : pass_over_all(&pass);
        }
        keel_set_free(&pass.optional);
    }
    keel_string_free(&source);
    return archive;
}
