#include "line_reader.h"
#include "navigation.h"

static bool read_type(LineReader *reader) {
    if (!keel_line_reader_next(reader) ||
        !keel_word_is(keel_line_reader_take_first(reader), "type") ||
        !keel_word_is(reader->rest, "octile")) {
        return keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                     "a map must start with the line \"type octile\"");
    }
    return true;
}

static bool read_side(LineReader *reader, const char *name, int32_t *side) {
    if (*side) {
        return keel_line_reader_fail(reader, KEEL_ERROR_DUPLICATE, NULL,
                                     "the %s is given twice; remove one", name);
    }
    return keel_line_reader_integer(reader, reader->rest, name, 1, KEEL_GRID_MAX_SIDE, side);
}

/// Reads up to and including the line "map".
static bool read_size(LineReader *reader, KeelGrid *grid) {
    while (keel_line_reader_next(reader)) {
        Word line = reader->rest, key = keel_line_reader_take_first(reader);
        if (keel_word_is(line, "map")) {
            return (grid->width && grid->height) ||
                   keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                         "the %s is missing; give it before the line \"map\"",
                                         grid->height ? "width" : "height");
        }
        bool is_width = keel_word_is(key, "width");
        if (!is_width && !keel_word_is(key, "height")) {
            return keel_line_reader_fail(
                reader, KEEL_ERROR_SYNTAX, line.chars,
                "expected \"height\", \"width\" or \"map\", but found \"%.*s\"", SHOW_WORD(line));
        }
        if (!read_side(reader, is_width ? "width" : "height",
                       is_width ? &grid->width : &grid->height)) {
            return false;
        }
    }
    return keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                 "the file ends before the line \"map\"; is it cut off?");
}

static bool read_terrain(const LineReader *reader, const char *letter, uint8_t *terrain) {
    switch (*letter) {
    case '.':
    case 'G':
    case 'S': // Swamp, which the collection's lengths count as ground.
        *terrain = KEEL_TERRAIN_GROUND;
        return true;
    case '@':
    case 'O':
    case 'T':
        *terrain = KEEL_TERRAIN_WALL;
        return true;
    case 'W':
        *terrain = KEEL_TERRAIN_WATER;
        return true;
    default:
        return keel_line_reader_fail(
            reader, KEEL_ERROR_SYNTAX, letter,
            *letter >= ' ' && *letter <= '~'
                ? "'%c' is no terrain; use . G S (ground), @ O T (wall) or W (water)"
                : "the byte 0x%02x is no terrain; use . G S (ground), @ O T (wall) or W (water)",
            (unsigned char)*letter);
    }
}

static bool read_row(const LineReader *reader, KeelGrid *grid) {
    Word row = reader->rest;
    for (size_t x = 0; x < row.length && x < (size_t)grid->width; x++) {
        if (!read_terrain(reader, &row.chars[x], keel_array_add_zeroed(&grid->terrain))) {
            return false;
        }
    }
    return row.length == (size_t)grid->width ||
           keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                 "this row has %zu cells, but the width is %d", row.length,
                                 grid->width);
}

static bool read_rows(LineReader *reader, KeelGrid *grid) {
    // The header may claim any size, but there cannot be more cells than the file has bytes.
    size_t claimed = (size_t)grid->width * (size_t)grid->height;
    keel_array_reserve(&grid->terrain,
                       claimed < reader->text.length ? claimed : reader->text.length);
    for (int32_t y = 0; y < grid->height; y++) {
        if (!keel_line_reader_next(reader)) {
            return keel_line_reader_fail(
                reader, KEEL_ERROR_SYNTAX, NULL,
                "the file ends after %d of the map's %d rows; is it cut off?", y, grid->height);
        }
        if (!read_row(reader, grid)) {
            return false;
        }
    }
    return !keel_line_reader_next(reader) ||
           keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                 "there are more rows than the height, which is %d", grid->height);
}

bool keel_moving_ai_read_map(const char *path, KeelGrid *grid, KeelError *error) {
    LineReader reader;
    KeelGrid loaded = {0};
    bool succeeded = keel_line_reader_open(&reader, path, error) && read_type(&reader) &&
                     read_size(&reader, &loaded) && read_rows(&reader, &loaded);
    keel_line_reader_close(&reader);
    keel_grid_free(succeeded ? grid : &loaded);
    if (succeeded) {
        *grid = loaded;
    }
    return succeeded;
}
