#include "file_scope.h"

#include "report.h"
#include "writer.h"

#include <keel/core/map.h>

#include <stdlib.h>

// A list holds the file's path, and a line for each name: "<line> <column> <name>".

typedef KEEL_MAP(KeelString, KeelPlace) Places;

static void write_name(Output *output, const char *keyword, CXCursor cursor) {
    const char *name = cursor_name(cursor);
    if (text_is_identifier(name)) {
        KeelPlace place = cursor_place(cursor);
        output_line(output, "%u %u %s%s", place.line, place.column, keyword, name);
    }
}

static const char *tag_keyword(CXCursor declaration) {
    return declaration.kind == CXCursor_StructDecl  ? "struct "
           : declaration.kind == CXCursor_UnionDecl ? "union "
           : declaration.kind == CXCursor_EnumDecl  ? "enum "
                                                    : NULL;
}

/// Other typedefs may be repeated, or clash by their tags.
static bool names_untagged_type(CXCursor declaration) {
    CXCursor type = type_declaration(clang_getCursorType(declaration));
    return declaration.kind == CXCursor_TypedefDecl && !clang_Cursor_isNull(type) &&
           !text_is_identifier(cursor_name(type)) &&
           cursor_span(type).start >= cursor_span(declaration).start &&
           clang_File_isEqual(cursor_span(type).file, cursor_span(declaration).file);
}

static void write_declaration(Output *output, CXCursor declaration) {
    if (clang_getCursorLinkage(declaration) == CXLinkage_Internal ||
        names_untagged_type(declaration)) {
        write_name(output, "", declaration);
    } else if (tag_keyword(declaration) && clang_isCursorDefinition(declaration)) {
        write_name(output, tag_keyword(declaration), declaration);
    }
    Cursors values =
        declaration.kind == CXCursor_EnumDecl ? cursor_members(declaration) : (Cursors){0};
    for (size_t i = 0; i < values.count; i++) {
        write_name(output, "", values.items[i]);
    }
}

void file_scope_write(const Source *source, const char *input, const char *path) {
    Output output = {0};
    output_line(&output, "%s", input);
    for (size_t i = 0; i < source->declarations.count; i++) {
        CXCursor declaration = source->declarations.items[i];
        if (clang_File_isEqual(cursor_span(declaration).file, source->main_file)) {
            write_declaration(&output, declaration);
        }
    }
    output_save(&output, path);
}

static void check_list(const char *module, const Texts *list, Places *places) {
    for (size_t i = 1; i < list->count; i++) {
        char *rest;
        KeelPlace place = {.file = list->items[0]};
        place.line = (uint32_t)strtoul(list->items[i], &rest, 10);
        place.column = (uint32_t)strtoul(rest, &rest, 10);
        const char *name = rest + 1;
        KeelPlace *first = keel_map_find_or_add(places, keel_string_borrow(name));
        if (first->file && first->file != place.file) {
            report_error(place,
                         "module '%s' is a unity build, and two of its files define '%s'; rename "
                         "one, or turn that off with \"unity\": \"off\" in module.json or with "
                         "--unity off (in CMake, UNITY off)",
                         module, name);
            report_note(*first, "the other is here");
        }
        *first = place;
    }
}

void file_scope_check(const char *module, const Texts *lists) {
    Places places = {0};
    for (size_t i = 0; i < lists->count; i++) {
        Texts list = texts_read_lines(lists->items[i]);
        check_list(module, &list, &places);
    }
}
