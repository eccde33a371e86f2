/// One C file and all that it includes, as libclang parsed them.
#pragma once

#include "text.h"

#include <keel/core/error.h>

#include <clang-c/Index.h>

typedef KEEL_ARRAY(CXCursor) Cursors;

typedef struct Token {
    const char *text;
    CXTokenKind kind;
    uint32_t start, end; ///< Byte offsets.
    KeelPlace place;
} Token;

/// A file's tokens, comments included.
typedef struct SourceFile {
    CXFile handle;
    KEEL_ARRAY(Token) tokens;
} SourceFile;

/// Where something is written, or where the macro that made it is.
typedef struct Span {
    CXFile file;
    uint32_t start, end;
} Span;

typedef struct Source {
    CXTranslationUnit unit;
    CXFile main_file;
    Cursors declarations; ///< Those at file scope.
    Cursors expansions;   ///< Of macros whose names start with `KEEL_`.
    Cursors own_macros;   ///< The main file's `#define`s.
    Texts own_includes;   ///< What the main file includes, as it spells them.
    Texts dependencies;   ///< Every file that was read, except generated ones.
    KEEL_ARRAY(SourceFile *) files;
} Source;

/// Parses `path` with those of the compiler's `flags` that affect what it declares.
bool source_parse(Source *source, const char *path, const Texts *flags);

/// Reports the compiler's errors if the declaration has one. Others are left to the real compiler,
/// which may accept what libclang does not.
bool source_check(const Source *source, CXCursor declaration);

const SourceFile *source_file(Source *source, CXFile handle);

/// The index of the first token that starts at or after `offset`; the count if there is none.
size_t source_token_at(const SourceFile *file, uint32_t offset);

/// The first token at or after `offset` that is no comment, or "".
const char *source_text_at(const SourceFile *file, uint32_t offset);

Span cursor_span(CXCursor cursor);
KeelPlace cursor_place(CXCursor cursor);
const char *cursor_name(CXCursor cursor);

/// A struct's or union's fields, or an enum's values.
Cursors cursor_members(CXCursor definition);

/// The type as the source spells it.
const char *type_spelling(CXType type);

/// The struct, union or enum behind any typedefs; a null cursor for other types.
CXCursor type_declaration(CXType type);

/// Whether the type is the struct or enum with this tag.
bool type_has_tag(CXType type, const char *tag);

/// What the type points to, behind any typedefs; an invalid type if it is no pointer.
CXType type_pointee(CXType type);

bool type_is_const(CXType type);
