#include "marker.h"

#include "report.h"

#include <keel/core/suggest.h>

#include <string.h>

const char *marker_name(MarkerKind kind) {
    static const char *const names[MARKER_KIND_COUNT] = {
        "KEEL_STRUCT",   "KEEL_CLASS",     "KEEL_ENUM",     "KEEL_REFLECT", "KEEL_PROPERTY",
        "KEEL_FUNCTION", "KEEL_PROCESSOR", "KEEL_OBSERVER", "KEEL_STARTUP", "KEEL_SHUTDOWN"};
    return names[kind];
}

/// `MARKER_KIND_COUNT` if the name is no marker's.
static MarkerKind marker_kind(const char *name) {
    MarkerKind kind = 0;
    while (kind < MARKER_KIND_COUNT && !text_equal(marker_name(kind), name)) {
        kind++;
    }
    return kind;
}

bool markers_may_be_in(const KeelString *text) {
    for (MarkerKind kind = 0; kind < MARKER_KIND_COUNT; kind++) {
        if (keel_string_find(text, marker_name(kind), 0) != KEEL_NOT_FOUND) {
            return true;
        }
    }
    return false;
}

static const char *join_tokens(const Token *tokens, size_t count) {
    KeelString text = {0};
    for (size_t i = 0; i < count; i++) {
        bool apart = i > 0 && tokens[i - 1].end < tokens[i].start;
        keel_string_append_format(&text, "%s%s", apart ? " " : "", tokens[i].text);
    }
    return keel_string_chars(&text);
}

static void add_option(Marker *marker, const Token *tokens, size_t count) {
    size_t key_length = 0;
    while (key_length < count && !text_equal(tokens[key_length].text, "=")) {
        key_length++;
    }
    Option option = {.key = join_tokens(tokens, key_length), .place = tokens[0].place};
    if (key_length < count) {
        size_t first = key_length + 1;
        option.value = join_tokens(tokens + first, count - first);
        option.value_place = tokens[first < count ? first : key_length].place;
        option.quoted = first < count;
        for (size_t i = first; i < count; i++) {
            option.quoted &= tokens[i].text[0] == '"';
        }
    }
    keel_array_add(&marker->options, option);
}

/// Splits what is between the marker's parentheses at the commas that no bracket encloses.
static void read_options(Marker *marker, const SourceFile *file) {
    KEEL_ARRAY(Token) pending = {0};
    int depth = 0;
    size_t end = source_token_at(file, marker->span.end);
    for (size_t i = source_token_at(file, marker->span.start) + 1; i < end; i++) {
        Token token = file->tokens.items[i];
        bool punctuation = token.kind == CXToken_Punctuation;
        if (token.kind == CXToken_Comment ||
            (punctuation && strchr("([{", token.text[0]) && depth++ == 0)) {
            continue;
        }
        depth -= punctuation && strchr(")]}", token.text[0]);
        if (i + 1 < end && (depth != 1 || !text_equal(token.text, ","))) {
            keel_array_add(&pending, token);
        } else if (pending.count > 0) {
            add_option(marker, pending.items, pending.count);
            keel_array_clear(&pending);
        }
    }
    if (depth != 0 && marker->own) {
        report_error(marker->place, "the brackets in this %s do not match; close each one",
                     marker_name(marker->kind));
    }
}

/// Whether nothing that ends or opens a declaration lies between the marker and `offset`.
static bool leads_to(const Marker *marker, const SourceFile *file, uint32_t offset) {
    size_t end = source_token_at(file, offset);
    for (size_t i = source_token_at(file, marker->span.end); i < end; i++) {
        const Token *token = &file->tokens.items[i];
        if (token->kind == CXToken_Punctuation && strchr(";{}", token->text[0])) {
            return false;
        }
    }
    return true;
}

typedef KEEL_ARRAY(Span) Spans;

static CXCursor declaration_below(const Marker *marker, Source *source, const Spans *spans) {
    size_t nearest = KEEL_NOT_FOUND;
    for (size_t i = 0; i < spans->count; i++) {
        Span span = spans->items[i];
        if (span.file != marker->span.file || span.end <= marker->span.start) {
            continue;
        }
        if (span.start < marker->span.start) {
            return clang_getNullCursor();
        }
        if (nearest == KEEL_NOT_FOUND || span.start < spans->items[nearest].start) {
            nearest = i;
        }
    }
    const SourceFile *file = source_file(source, marker->span.file);
    bool found = nearest != KEEL_NOT_FOUND && leads_to(marker, file, spans->items[nearest].start);
    return found ? source->declarations.items[nearest] : clang_getNullCursor();
}

static void find_subject(Marker *marker, const Source *source) {
    if (marker->options.count == 0 || marker->options.items[0].value) {
        return;
    }
    marker->subject = marker->options.items[0].key;
    keel_array_remove(&marker->options, 0);
    KeelSuggestion suggestion = {.wanted = marker->subject};
    for (size_t i = 0; i < source->declarations.count; i++) {
        CXCursor cursor = source->declarations.items[i];
        if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) {
            continue;
        }
        const char *name = cursor_name(cursor);
        if (text_equal(name, marker->subject)) {
            marker->declaration = cursor;
        }
        keel_suggestion_consider(&suggestion, name);
    }
    if (marker->own && clang_Cursor_isNull(marker->declaration)) {
        report_error(marker->place, "KEEL_REFLECT names '%s', which is not declared%s",
                     marker->subject,
                     suggestion.best ? keel_suggestion_text(&suggestion) : "; include its header");
    }
}

/// The preprocessor records only outermost macros, so a marker in another would go unseen.
static void refuse_markers_in_macros(Source *source) {
    for (size_t i = 0; i < source->own_macros.count; i++) {
        Span span = cursor_span(source->own_macros.items[i]);
        const SourceFile *file = source_file(source, span.file);
        size_t end = source_token_at(file, span.end);
        for (size_t j = source_token_at(file, span.start) + 1; j < end; j++) {
            const Token *token = &file->tokens.items[j];
            if (marker_kind(token->text) != MARKER_KIND_COUNT) {
                report_error(token->place,
                             "%s is inside a macro, where it has no effect; write it out above "
                             "each declaration",
                             token->text);
            }
        }
    }
}

/// Without its parentheses a marker is no macro, and the compiler's complaint would not say so.
static void refuse_bare_markers(Source *source) {
    const SourceFile *file = source_file(source, source->main_file);
    for (size_t i = 0; i < file->tokens.count; i++) {
        const Token *token = &file->tokens.items[i];
        bool starts_line = i == 0 || token[-1].place.line < token->place.line;
        if (starts_line && marker_kind(token->text) != MARKER_KIND_COUNT &&
            !text_equal(source_text_at(file, token->end), "(")) {
            report_error(token->place, "a marker needs parentheses; write %s()", token->text);
        }
    }
}

Markers markers_find(Source *source) {
    refuse_markers_in_macros(source);
    refuse_bare_markers(source);
    Spans spans = {0};
    for (size_t i = 0; i < source->declarations.count; i++) {
        keel_array_add(&spans, cursor_span(source->declarations.items[i]));
    }
    Markers markers = {0};
    for (size_t i = 0; i < source->expansions.count; i++) {
        CXCursor expansion = source->expansions.items[i];
        Marker marker = {.kind = marker_kind(cursor_name(expansion))};
        if (marker.kind == MARKER_KIND_COUNT) {
            continue;
        }
        marker.span = cursor_span(expansion);
        marker.place = cursor_place(expansion);
        marker.own = clang_File_isEqual(marker.span.file, source->main_file);
        marker.declaration = clang_getNullCursor();
        read_options(&marker, source_file(source, marker.span.file));
        if (marker.kind == MARKER_REFLECT) {
            find_subject(&marker, source);
        } else if (marker.kind != MARKER_PROPERTY) {
            marker.declaration = declaration_below(&marker, source, &spans);
        }
        keel_array_add(&markers, marker);
    }
    return markers;
}

Marker *markers_claim_property(Markers *markers, Source *source, CXCursor member) {
    Span span = cursor_span(member);
    Marker *nearest = NULL;
    for (size_t i = 0; i < markers->count; i++) {
        Marker *marker = &markers->items[i];
        if (marker->kind == MARKER_PROPERTY && marker->span.file == span.file &&
            marker->span.end <= span.start) {
            nearest = marker;
        }
    }
    // `float x, y;` declares two fields that start at one place, and both take the marker.
    if (!nearest || !leads_to(nearest, source_file(source, span.file), span.start) ||
        (nearest->claimed && member.kind == CXCursor_EnumConstantDecl)) {
        return NULL;
    }
    nearest->claimed = true;
    return nearest;
}

const Option *marker_option(const Marker *marker, const char *key) {
    for (size_t i = 0; marker && i < marker->options.count; i++) {
        if (text_equal(marker->options.items[i].key, key)) {
            return &marker->options.items[i];
        }
    }
    return NULL;
}

Texts marker_values(const Marker *marker, const char *key) {
    Texts values = {0};
    for (size_t i = 0; marker && i < marker->options.count; i++) {
        const Option *option = &marker->options.items[i];
        if (option->value && text_equal(option->key, key)) {
            keel_array_add(&values, option->value);
        }
    }
    return values;
}
