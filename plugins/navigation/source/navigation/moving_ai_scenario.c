#include "line_reader.h"
#include "navigation.h"

#include <keel/core/number.h>

/// The columns after the bucket and the map's name. Version 0 lacks the first two.
enum {
    WIDTH,
    HEIGHT,
    START_X,
    START_Y,
    GOAL_X,
    GOAL_Y,
    LENGTH,
    COLUMN_COUNT
};

static bool is_number(Word word) {
    return keel_parse_double(word.chars, word.length, &(double){0});
}

static bool move_to_first_row(LineReader *reader) {
    return keel_line_reader_next(reader) ||
           keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                 "the scenario has no rows; is it cut off?");
}

/// Leaves the reader on the first row. A file of version 0 need not name its version.
static bool read_version(LineReader *reader, bool *has_size) {
    if (!move_to_first_row(reader)) {
        return false;
    }
    Word line = reader->rest, first = keel_line_reader_take_first(reader);
    if (is_number(first)) {
        reader->rest = line;
        return true;
    }
    if (!keel_word_is(first, "version")) {
        return keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                     "a scenario starts with \"version 1\", not with \"%.*s\"",
                                     SHOW_WORD(line));
    }
    double version = 0;
    if (!keel_parse_double(reader->rest.chars, reader->rest.length, &version) ||
        (version != 0 && version != 1)) {
        return keel_line_reader_fail(reader, KEEL_ERROR_VERSION, reader->rest.chars,
                                     "the version is \"%.*s\", but only 0 and 1 are known",
                                     SHOW_WORD(reader->rest));
    }
    *has_size = version == 1;
    return move_to_first_row(reader);
}

static bool check_number(const LineReader *reader, Word word, const char *name) {
    return is_number(word) || keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, word.chars,
                                                    "the %s is \"%.*s\", but it must be a number",
                                                    name, SHOW_WORD(word));
}

static bool check_size(const LineReader *reader, const Word *columns, const KeelGrid *grid) {
    int32_t width = 0, height = 0;
    if (!keel_line_reader_integer(reader, columns[WIDTH], "width", 1, INT32_MAX, &width) ||
        !keel_line_reader_integer(reader, columns[HEIGHT], "height", 1, INT32_MAX, &height)) {
        return false;
    }
    return (width == grid->width && height == grid->height) ||
           keel_line_reader_fail(reader, KEEL_ERROR_INVALID, columns[WIDTH].chars,
                                 "this row is for a map of %d x %d cells, but the map has %d x %d; "
                                 "use the scenario that belongs to the map",
                                 width, height, grid->width, grid->height);
}

static bool read_trip(LineReader *reader, bool has_size, const KeelGrid *grid, KeelTrip *trip) {
    // The map's name may have spaces in it, so the columns after it are counted from the end.
    Word bucket = keel_line_reader_take_first(reader), columns[COLUMN_COUNT] = {0};
    for (int column = LENGTH; column >= (has_size ? WIDTH : START_X); column--) {
        columns[column] = keel_line_reader_take_last(reader);
    }
    if (reader->rest.length == 0) {
        return keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                     "this row has too few columns; it needs bucket, map, %sstart "
                                     "x, start y, goal x, goal y and length, with tabs or spaces "
                                     "between",
                                     has_size ? "width, height, " : "");
    }
    // Without a size to check, a column too many would shift all the others unnoticed.
    Word end_of_name = keel_line_reader_take_last(reader);
    if (!has_size && reader->rest.length > 0 && is_number(end_of_name)) {
        return keel_line_reader_fail(reader, KEEL_ERROR_SYNTAX, NULL,
                                     "this row has too many columns; if it gives the map's size, "
                                     "start the file with the line \"version 1\"");
    }
    int32_t right = grid->width - 1, bottom = grid->height - 1;
    return check_number(reader, bucket, "bucket") &&
           (!has_size || check_size(reader, columns, grid)) &&
           keel_line_reader_integer(reader, columns[START_X], "start x", 0, right,
                                    &trip->start.x) &&
           keel_line_reader_integer(reader, columns[START_Y], "start y", 0, bottom,
                                    &trip->start.y) &&
           keel_line_reader_integer(reader, columns[GOAL_X], "goal x", 0, right, &trip->goal.x) &&
           keel_line_reader_integer(reader, columns[GOAL_Y], "goal y", 0, bottom, &trip->goal.y) &&
           check_number(reader, columns[LENGTH], "length");
}

static bool read_trips(LineReader *reader, const KeelGrid *grid, KeelTrips *trips) {
    bool has_size = false;
    if (!read_version(reader, &has_size)) {
        return false;
    }
    do {
        if (!read_trip(reader, has_size, grid, keel_array_add_zeroed(trips))) {
            return false;
        }
    } while (keel_line_reader_next(reader));
    return true;
}

bool keel_moving_ai_read_scenario(const char *path, const KeelGrid *grid, KeelTrips *trips,
                                  KeelError *error) {
    LineReader reader;
    KeelTrips loaded = {0};
    bool succeeded =
        keel_line_reader_open(&reader, path, error) && read_trips(&reader, grid, &loaded);
    keel_line_reader_close(&reader);
    keel_array_free(succeeded ? trips : &loaded);
    if (succeeded) {
        *trips = loaded;
    }
    return succeeded;
}
