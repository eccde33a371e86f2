// Collects the types that an archive needs, works out how each is packed, and describes them.
#include "reflect/migration.h"
#include "serial/archive/writer.h"

#include <keel/core/memory.h>

static bool is_declared(const KeelType *type) {
    return type->kind >= KEEL_KIND_ENUM && type->kind <= KEEL_KIND_CLASS;
}

static bool is_saved(const KeelProperty *field) {
    return !(field->flags & KEEL_PROPERTY_TRANSIENT);
}

// A stand-in takes its original's name, unless that is registered now or another has taken it.
static const char *choose_name(KeelArchiveWriter *writer, const KeelType *type) {
    const char *name = keel_stand_in_original(type);
    if (!name || keel_type_find(name) ||
        keel_map_contains(&writer->original_names, keel_string_borrow(name))) {
        return keel_store_text(&writer->archive->store, type->name);
    }
    keel_map_add(&writer->original_names, keel_string_borrow(name), type);
    return keel_store_text(&writer->archive->store, name);
}

KeelWrittenType *keel_writer_mention(KeelArchiveWriter *writer, const KeelType *type) {
    if (type->id >= writer->types_by_id.count) {
        keel_array_resize(&writer->types_by_id, (size_t)type->id + 1);
    }
    if (writer->types_by_id.items[type->id]) {
        return writer->types_by_id.items[type->id];
    }
    KeelWrittenType *written = writer->types_by_id.items[type->id] = KEEL_NEW(KeelWrittenType);
    written->type = type;
    written->has_values = type->kind != KEEL_KIND_CLASS;
    written->name = is_declared(type) ? choose_name(writer, type) : NULL;
    keel_array_add(&writer->types, written);
    const KeelType *parts[] = {type->parent, type->key, type->element};
    for (size_t i = 0; i < KEEL_COUNT(parts); i++) {
        if (parts[i]) {
            keel_writer_mention(writer, parts[i]);
        }
    }
    return written;
}

static void add_step(KeelArchiveWriter *writer, KeelWrittenType *whole, const KeelProperty *field) {
    const KeelWrittenType *part = keel_writer_prepare(writer, field->type);
    if (part->is_verbatim && part->depth >= whole->depth) {
        whole->depth = part->depth + 1;
    }
    if (part->is_verbatim && whole->steps.count > 0) {
        KeelPackStep *last = &keel_array_last(&whole->steps);
        if (!last->type && last->offset + last->size == field->offset) {
            last->size += field->type->size;
            return;
        }
    }
    keel_array_add(&whole->steps, (KeelPackStep){field->offset, field->type->size,
                                                 part->is_verbatim ? NULL : field->type});
}

static void prepare_struct(KeelArchiveWriter *writer, KeelWrittenType *written) {
    const KeelType *type = written->type;
    written->has_values = true;
    for (const KeelType *base = type->parent; base; base = base->parent) {
        keel_writer_mention(writer, base)->has_values = true;
    }
    for (size_t i = 0; i < type->property_count; i++) {
        if (is_saved(&type->properties[i])) {
            add_step(writer, written, &type->properties[i]);
        }
    }
    const KeelPackStep *only = written->steps.count == 1 ? written->steps.items : NULL;
    written->is_verbatim = only && !only->type && only->size == type->size;
}

const KeelWrittenType *keel_writer_prepare(KeelArchiveWriter *writer, const KeelType *type) {
    KeelWrittenType *written = keel_writer_mention(writer, type);
    if (written->is_prepared) {
        return written;
    }
    written->is_prepared = true;
    written->depth = keel_levels_of(type);
    if (type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_CLASS) {
        prepare_struct(writer, written);
    } else if (type->kind == KEEL_KIND_FIXED_ARRAY) {
        const KeelWrittenType *element = keel_writer_prepare(writer, type->element);
        written->is_verbatim = element->is_verbatim;
        written->depth += element->is_verbatim ? element->depth : 0;
    } else {
        written->is_verbatim = type->kind <= KEEL_KIND_DOUBLE || type->kind == KEEL_KIND_ENUM ||
                               type->kind == KEEL_KIND_ENTITY;
    }
    return written;
}

static KeelString name_in_archive(const void *context, const KeelType *type) {
    const KeelArchiveWriter *writer = context;
    return keel_string(writer->types_by_id.items[type->id]->name);
}

KeelString keel_writer_spell(const KeelArchiveWriter *writer, const KeelType *type) {
    return keel_spelling_with_names(type, name_in_archive, writer);
}

static void describe_fields(KeelArchiveWriter *writer, const KeelType *type, KeelTypeDesc *desc) {
    KeelStore *store = &writer->archive->store;
    KeelPropertyDesc *fields = KEEL_STORE_NEW(store, KeelPropertyDesc, type->property_count);
    for (size_t i = 0; i < type->property_count; i++) {
        const KeelProperty *field = &type->properties[i];
        if (field->owner == type && is_saved(field)) {
            keel_writer_mention(writer, field->type);
            char *spelling = keel_writer_spell(writer, field->type).chars;
            keel_array_add(store, (void *)spelling);
            fields[desc->property_count++] =
                (KeelPropertyDesc){.name = keel_store_text(store, field->name), .type = spelling};
        }
    }
    desc->properties = fields;
}

static void describe_values(KeelStore *store, const KeelType *type, KeelTypeDesc *desc) {
    KeelEnumValue *values = KEEL_STORE_NEW(store, KeelEnumValue, type->value_count);
    for (size_t i = 0; i < type->value_count; i++) {
        values[i].name = keel_store_text(store, type->values[i].name);
        values[i].value = type->values[i].value;
    }
    desc->size = desc->alignment = type->size;
    desc->values = values;
    desc->value_count = type->value_count;
}

void keel_writer_describe_types(KeelArchiveWriter *writer) {
    // Describing fields mentions further types.
    for (size_t i = 0; i < writer->types.count; i++) {
        const KeelWrittenType *written = writer->types.items[i];
        const KeelType *type = written->type;
        if (!written->name) {
            continue;
        }
        KeelTypeDesc desc = {
            .name = written->name,
            .kind = type->kind,
            .flags = type->flags & KEEL_STORED_TYPE_FLAGS,
            .parent = type->parent ? keel_writer_mention(writer, type->parent)->name : NULL,
        };
        if (type->kind == KEEL_KIND_ENUM) {
            describe_values(&writer->archive->store, type, &desc);
        } else if (written->has_values) {
            describe_fields(writer, type, &desc);
        }
        keel_array_add(&writer->archive->types, desc);
    }
}
