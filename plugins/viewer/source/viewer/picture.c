#include "picture.h"

#include "painter.h"

#include <keel/core/memory.h>
#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>

#include <stb_image_write.h>

/// The software renderer snaps to whole pixels, so it draws this many times as wide and as high.
#define OVERSAMPLING 3
#define CHANNELS 3

bool picture_check_path(const char *path, KeelError *error) {
    KeelString name = keel_string(path), folder = keel_path_parent(path);
    keel_string_to_lower(&name);
    const char *fault = !keel_string_ends_with(&name, ".png") ? "its name must end in .png"
                        : keel_folder_exists(path)            ? "it is a folder"
                        : folder.length > 0 && !keel_folder_exists(folder.chars)
                            ? "its folder does not exist"
                            : NULL;
    keel_string_free(&name);
    keel_string_free(&folder);
    return !fault || keel_fail(error, KEEL_ERROR_INVALID, "cannot write the screenshot \"%s\": %s",
                               path, fault);
}

/// The average of one square of the large picture, whose pixels are 0xRRGGBB.
static void average_square(const SDL_Surface *large, int x, int y, uint8_t *rgb) {
    uint32_t sums[CHANNELS] = {0};
    for (int row = y * OVERSAMPLING; row < (y + 1) * OVERSAMPLING; row++) {
        const uint32_t *pixels = (const void *)((const char *)large->pixels + row * large->pitch);
        for (int column = x * OVERSAMPLING; column < (x + 1) * OVERSAMPLING; column++) {
            sums[0] += pixels[column] >> 16 & 255;
            sums[1] += pixels[column] >> 8 & 255;
            sums[2] += pixels[column] & 255;
        }
    }
    for (int channel = 0; channel < CHANNELS; channel++) {
        rgb[channel] = (uint8_t)(sums[channel] / (OVERSAMPLING * OVERSAMPLING));
    }
}

static void append_png_bytes(void *png, void *bytes, int size) {
    keel_string_append_bytes(png, bytes, (size_t)size);
}

static bool write_reduced(const SDL_Surface *large, const char *path, KeelError *error) {
    int width = large->w / OVERSAMPLING, height = large->h / OVERSAMPLING;
    uint8_t *pixels = KEEL_NEW_ARRAY(uint8_t, (size_t)(width * height * CHANNELS));
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            average_square(large, x, y, &pixels[(y * width + x) * CHANNELS]);
        }
    }
    KeelString png = {0};
    bool written =
        stbi_write_png_to_func(append_png_bytes, &png, width, height, CHANNELS, pixels, 0)
            ? keel_file_write(path, png.chars, png.length, error)
            : keel_fail(error, KEEL_ERROR_LIMIT, "out of memory while drawing %s", path);
    keel_string_free(&png);
    keel_free(pixels);
    return written;
}

bool picture_write(const KeelViewer *viewer, KeelCanvas *canvas, const char *path,
                   KeelError *error) {
    SDL_Surface *large = SDL_CreateRGBSurfaceWithFormat(
        0, canvas->width * OVERSAMPLING, canvas->height * OVERSAMPLING, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = large ? SDL_CreateSoftwareRenderer(large) : NULL;
    if (!renderer) {
        keel_fail(error, KEEL_ERROR_LIMIT, "cannot draw %s: %s", path, SDL_GetError());
        SDL_FreeSurface(large);
        return false;
    }
    Painter *painter = painter_create(renderer, keel_string_chars(&viewer->font), error);
    bool written = false;
    if (painter) {
        painter_draw(painter, canvas, viewer->panel);
        SDL_RenderFlush(renderer);
        written = write_reduced(large, path, error);
    }
    painter_destroy(painter);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(large);
    return written;
}
