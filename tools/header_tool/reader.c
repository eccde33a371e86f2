#include "reader.h"

#include "report.h"

static bool check_no_semicolon(const Reader *reader, const Marker *marker) {
    const SourceFile *file = source_file(reader->source, marker->span.file);
    return !text_equal(source_text_at(file, marker->span.end), ";") ||
           report_error(marker->place, "a ';' parts %s from its declaration; remove the ';'",
                        marker_name(marker->kind));
}

/// Reports a marker that has no declaration to itself.
static bool check_placement(const Reader *reader, const Marker *marker) {
    const char *name = marker_name(marker->kind);
    if (marker->kind == MARKER_REFLECT) {
        if (!marker->subject) {
            report_error(marker->place, "KEEL_REFLECT needs a type: write KEEL_REFLECT(Vector3)");
        }
        return !clang_Cursor_isNull(marker->declaration);
    }
    if (!check_no_semicolon(reader, marker)) {
        return false;
    }
    if (clang_Cursor_isNull(marker->declaration)) {
        return report_error(
            marker->place, "%s marks nothing; put it on the line above a declaration at file scope",
            name);
    }
    for (const Marker *other = reader->markers.items; other < marker; other++) {
        if (other->kind != MARKER_REFLECT &&
            clang_equalCursors(other->declaration, marker->declaration)) {
            return report_error(marker->place, "'%s' already has the marker %s; keep only one",
                                cursor_name(marker->declaration), marker_name(other->kind));
        }
    }
    return true;
}

static void report_stray_properties(const Reader *reader) {
    for (size_t i = 0; i < reader->markers.count; i++) {
        const Marker *marker = &reader->markers.items[i];
        if (marker->own && marker->kind == MARKER_PROPERTY && !marker->claimed &&
            check_no_semicolon(reader, marker)) {
            report_error(marker->place,
                         "KEEL_PROPERTY marks nothing; put one, with all the options, above a "
                         "member of a marked struct, class or enum");
        }
    }
}

Model read_model(Source *source, bool is_header) {
    Reader reader = {.source = source, .is_header = is_header, .markers = markers_find(source)};
    known_types_collect(&reader);
    for (size_t i = 0; i < reader.markers.count; i++) {
        const Marker *marker = &reader.markers.items[i];
        if (!marker->own || marker->kind == MARKER_PROPERTY || !check_placement(&reader, marker)) {
            continue;
        }
        if (!source_check(source, marker->declaration)) {
            break;
        }
        if (marker->kind < MARKER_PROPERTY) {
            read_type(&reader, marker);
        } else {
            read_function(&reader, marker);
        }
    }
    // The members of a refused type were not read, so their markers would all look stray.
    if (!report_has_errors()) {
        report_stray_properties(&reader);
    }
    return reader.model;
}
