#include "reader.h"

static void add_known_type(Reader *reader, const Marker *marker) {
    CXCursor named = marker->declaration;
    bool is_typedef = named.kind == CXCursor_TypedefDecl;
    if (!is_typedef && named.kind != CXCursor_StructDecl && named.kind != CXCursor_EnumDecl) {
        return;
    }
    KnownType known = {.name = cursor_name(named),
                       .declaration = type_declaration(clang_getCursorType(named)),
                       .marker = marker};
    bool is_enum = known.declaration.kind == CXCursor_EnumDecl;
    bool is_struct = known.declaration.kind == CXCursor_StructDecl;
    bool suits = marker->kind == MARKER_REFLECT ? is_enum || is_struct
                 : marker->kind == MARKER_ENUM  ? is_enum
                                                : is_struct;
    if (!suits || !text_is_identifier(known.name)) {
        return;
    }
    known.kind = is_enum                        ? KEEL_KIND_ENUM
                 : marker->kind == MARKER_CLASS ? KEEL_KIND_CLASS
                                                : KEEL_KIND_STRUCT;
    known.c_type =
        is_typedef ? known.name : text_format("%s %s", is_enum ? "enum" : "struct", known.name);
    keel_array_add(&reader->known_types, known);
}

void known_types_collect(Reader *reader) {
    for (size_t i = 0; i < reader->markers.count; i++) {
        if (reader->markers.items[i].kind < MARKER_PROPERTY) {
            add_known_type(reader, &reader->markers.items[i]);
        }
    }
}

const KnownType *known_type_of(const Reader *reader, CXType type) {
    CXCursor declaration = type_declaration(type);
    const KnownType *found = NULL;
    for (size_t i = 0; i < reader->known_types.count; i++) {
        const KnownType *known = &reader->known_types.items[i];
        // A library may give one struct two names, and both may be reflected.
        if (clang_equalCursors(known->declaration, declaration) &&
            (!found || text_equal(known->name, cursor_name(clang_getTypeDeclaration(type))))) {
            found = known;
        }
    }
    return found;
}

const KnownType *known_type_named(const Reader *reader, const char *name) {
    for (size_t i = 0; i < reader->known_types.count; i++) {
        if (text_equal(reader->known_types.items[i].name, name)) {
            return &reader->known_types.items[i];
        }
    }
    return NULL;
}

const KnownType *known_type_parent(const Reader *reader, const KnownType *type) {
    Cursors fields = cursor_members(type->declaration);
    if (type->kind != KEEL_KIND_CLASS || fields.count == 0) {
        return NULL;
    }
    const KnownType *parent = known_type_of(reader, clang_getCursorType(fields.items[0]));
    return parent && parent != type && parent->kind == KEEL_KIND_CLASS ? parent : NULL;
}

bool known_type_is_a(const Reader *reader, const KnownType *type, const char *base) {
    while (type && !text_equal(type->name, base)) {
        type = known_type_parent(reader, type);
    }
    return type != NULL;
}
