// Draws the city by night, one pixel a cell, with the streets lit by the feet that passed.
#include "crowd.h"

#include <keel/core/platform/file.h>

#include <math.h>
#include <stb_image_write.h>

typedef struct Colour {
    uint8_t red, green, blue;
} Colour;

static const Colour terrain_colours[] = {
    [KEEL_TERRAIN_WALL] = {13, 15, 26},
    [KEEL_TERRAIN_GROUND] = {36, 38, 60},
    [KEEL_TERRAIN_WATER] = {16, 52, 88},
};

/// From one footprint to the most that any cell has.
static const Colour heat_colours[] = {
    {50, 42, 88}, {112, 46, 122}, {204, 68, 96}, {250, 146, 58}, {255, 222, 120}, {255, 255, 236},
};

static uint8_t blend(uint8_t from, uint8_t to, double share) {
    return (uint8_t)(from + (to - from) * share);
}

/// `heat` is at least 0 and below 1.
static Colour heat_colour(double heat) {
    size_t steps = KEEL_COUNT(heat_colours) - 1;
    double step, share = modf(heat * (double)steps, &step);
    Colour from = heat_colours[(size_t)step], to = heat_colours[(size_t)step + 1];
    return (Colour){blend(from.red, to.red, share), blend(from.green, to.green, share),
                    blend(from.blue, to.blue, share)};
}

static void paint(const City *city, Colour *pixels) {
    const uint32_t *footprints = city->footprints.items;
    double most = 0;
    for (size_t i = 0; i < city->footprints.count; i++) {
        most = fmax(most, footprints[i]);
    }
    // The cube root lets back streets show beside bridges that have a thousand times their traffic.
    for (size_t i = 0; i < city->footprints.count; i++) {
        pixels[i] = footprints[i] ? heat_colour(cbrt(footprints[i] / (most + 1)))
                                  : terrain_colours[city->grid.terrain.items[i]];
    }
}

static void append_bytes(void *png, void *bytes, int size) {
    keel_string_append_bytes(png, bytes, (size_t)size);
}

bool write_picture(const City *city, const char *path, KeelError *error) {
    Colour *pixels = KEEL_NEW_ARRAY(Colour, city->footprints.count);
    paint(city, pixels);
    KeelString png = {0};
    bool written = stbi_write_png_to_func(append_bytes, &png, city->grid.width, city->grid.height,
                                          sizeof(Colour), pixels, 0)
                       ? keel_file_write(path, png.chars, png.length, error)
                       : keel_fail(error, KEEL_ERROR_LIMIT, "out of memory while drawing %s", path);
    keel_string_free(&png);
    keel_free(pixels);
    return written;
}
