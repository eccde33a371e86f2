#include "reader.h"

#include <string.h>

static bool is_doc(const Token *token, const char *opening) {
    if (token->kind != CXToken_Comment || !text_starts_with(token->text, opening)) {
        return false;
    }
    char next = token->text[strlen(opening)];
    return next != '/' && next != '<';
}

static void add_line(KeelString *doc, const Token *token, const char *opening) {
    const char *line = token->text + strlen(opening);
    line += *line == ' ';
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t\r", line[length - 1])) {
        length--;
    }
    keel_string_append_bytes(doc, line, length);
    keel_string_append_char(doc, '\n');
}

/// Adds the `///` lines that stand directly above the token at `index`.
static void add_lines_above(KeelString *doc, const SourceFile *file, size_t index) {
    const Token *tokens = file->tokens.items;
    size_t first = index;
    while (first > 0 && first < file->tokens.count && is_doc(&tokens[first - 1], "///") &&
           tokens[first - 1].place.line + 1 == tokens[first].place.line &&
           (first == 1 || tokens[first - 2].place.line < tokens[first - 1].place.line)) {
        first--;
    }
    for (size_t i = first; i < index; i++) {
        add_line(doc, &tokens[i], "///");
    }
}

/// Adds the `///<` lines that follow a member, or the last of those declared with it.
static void add_lines_after(KeelString *doc, const SourceFile *file, size_t index, bool is_field) {
    const Token *tokens = file->tokens.items;
    size_t count = file->tokens.count;
    while (is_field && index < count && tokens[index].kind != CXToken_Comment &&
           !text_equal(tokens[index].text, ";")) {
        index++;
    }
    index += index < count && text_equal(tokens[index].text, is_field ? ";" : ",");
    for (; index < count && is_doc(&tokens[index], "///<"); index++) {
        add_line(doc, &tokens[index], "///<");
    }
}

Notes read_notes(Reader *reader, CXCursor declaration, const Marker *marker) {
    KeelString doc = {0};
    if (marker) {
        const SourceFile *file = source_file(reader->source, marker->span.file);
        add_lines_above(&doc, file, source_token_at(file, marker->span.start));
    }
    Span span = cursor_span(declaration);
    const SourceFile *file = source_file(reader->source, span.file);
    add_lines_above(&doc, file, source_token_at(file, span.start));
    bool is_field = declaration.kind == CXCursor_FieldDecl;
    if (is_field || declaration.kind == CXCursor_EnumConstantDecl) {
        add_lines_after(&doc, file, source_token_at(file, span.end), is_field);
    }
    keel_string_trim(&doc);
    // A typedef's name stands at its end, where nobody would look for the type.
    bool is_type = marker && marker->kind < MARKER_PROPERTY;
    return (Notes){.doc = doc.length > 0 ? doc.chars : NULL,
                   .marker = marker,
                   .place = is_type ? marker->place : cursor_place(declaration)};
}
