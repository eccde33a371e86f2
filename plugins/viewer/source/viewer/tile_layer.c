#include "tile_layer.h"

#include <keel/core/hash.h>

#include <math.h>

/// With more tiles than this along a side of the view, some are skipped.
#define MOST_TILES_A_SIDE 2048
/// Larger tiles are filled one by one: stretched so far, a texture overflows SDL's arithmetic.
#define LARGEST_TEXEL 48
/// A smooth map's tiles are cut into parts of about this many pixels, and this many at most.
#define SMOOTH_TEXEL 3
#define MOST_PARTS_A_TILE 32

/// The tiles in view along one axis: `count` of them, every `step` from `first`.
typedef struct TileRun {
    int first, count, step;
} TileRun;

static TileRun tiles_in_view(int32_t tiles, float corner, float side, int pixels) {
    float first = fmaxf(floorf(-corner / side), 0);
    float end = fminf(ceilf(((float)pixels - corner) / side), (float)tiles);
    if (!(first < end)) {
        return (TileRun){0};
    }
    int count = (int)(end - first), step = (count - 1) / MOST_TILES_A_SIDE + 1;
    return (TileRun){(int)first, (count - 1) / step + 1, step};
}

static uint8_t shade(uint8_t channel, int brightness) {
    int shaded = channel * brightness / 256;
    return (uint8_t)(shaded > 255 ? 255 : shaded);
}

static KeelColor with_grain(KeelColor color, size_t tile, int grain) {
    int brightness = 256 + ((int)(keel_hash_mix(0, tile) & 255) - 128) * grain / 128;
    return (KeelColor){shade(color.red, brightness), shade(color.green, brightness),
                       shade(color.blue, brightness), color.alpha};
}

static void color_tiles(KeelColor *pixel, const KeelTileMap *map, TileRun columns, TileRun rows) {
    int grain = map->smooth ? 0 : (int)(256 * fminf(fmaxf(map->grain, 0), 1));
    for (int row = 0; row < rows.count; row++) {
        size_t tile =
            (size_t)(rows.first + row * rows.step) * (size_t)map->width + (size_t)columns.first;
        for (int column = 0; column < columns.count; column++, tile += (size_t)columns.step) {
            KeelColor color = map->palette[map->tiles[tile]];
            *pixel++ = grain ? with_grain(color, tile, grain) : color;
        }
    }
}

static bool grow_texture(TileLayer *layer, SDL_Renderer *renderer, int width, int height) {
    if (layer->texture && width <= layer->width && height <= layer->height) {
        return true;
    }
    if (layer->texture) {
        SDL_DestroyTexture(layer->texture);
    }
    layer->width = SDL_max(layer->width, width);
    layer->height = SDL_max(layer->height, height);
    layer->texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                       SDL_TEXTUREACCESS_STREAMING, layer->width, layer->height);
    return layer->texture && SDL_SetTextureBlendMode(layer->texture, SDL_BLENDMODE_BLEND) == 0;
}

/// The first pixel of a tile, or the target's nearer edge.
static int tile_edge(int tile, float corner, float side, int pixels) {
    return (int)fminf(fmaxf(roundf(corner + (float)tile * side), 0), (float)pixels);
}

static void fill_tiles(const KeelColor *color, SDL_Renderer *renderer, TileRun columns,
                       TileRun rows, SDL_FPoint corner, float side, SDL_Point target) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        int top = tile_edge(row, corner.y, side, target.y);
        int bottom = tile_edge(row + 1, corner.y, side, target.y);
        for (int column = columns.first; column < columns.first + columns.count;
             column++, color++) {
            int left = tile_edge(column, corner.x, side, target.x);
            int right = tile_edge(column + 1, corner.x, side, target.x);
            SDL_SetRenderDrawColor(renderer, color->red, color->green, color->blue, color->alpha);
            SDL_RenderFillRect(renderer, &(SDL_Rect){left, top, right - left, bottom - top});
        }
    }
}

/// Two neighbouring tiles along one axis, and the second's weight in 256ths.
typedef struct Blend {
    size_t first, second;
    int weight;
} Blend;

static Blend blend_at(TileRun run, int part, int parts, int32_t tiles) {
    int place = SDL_max(run.first * 256 + (2 * part + 1) * 128 / parts - 128, 0);
    return (Blend){(size_t)(place / 256), (size_t)SDL_min(place / 256 + 1, tiles - 1), place % 256};
}

static int blend_row(const uint8_t *row, Blend across) {
    return row[across.first] * (256 - across.weight) + row[across.second] * across.weight;
}

/// The tiles in view, each cut into `parts` by `parts`. The result borrows the layer's memory.
static KeelTileMap refine(TileLayer *layer, const KeelTileMap *map, TileRun columns, TileRun rows,
                          int parts) {
    KeelTileMap fine = *map;
    fine.width = columns.count * parts;
    fine.height = rows.count * parts;
    keel_array_resize(&layer->refined, (size_t)fine.width * (size_t)fine.height);
    fine.tiles = layer->refined.items;
    for (int x = 0; x < fine.width; x++) {
        Blend across = blend_at(columns, x, parts, map->width);
        for (int y = 0; y < fine.height; y++) {
            Blend down = blend_at(rows, y, parts, map->height);
            int above = blend_row(&map->tiles[down.first * (size_t)map->width], across);
            int below = blend_row(&map->tiles[down.second * (size_t)map->width], across);
            layer->refined.items[y * fine.width + x] =
                (uint8_t)((above * (256 - down.weight) + below * down.weight + 32768) / 65536);
        }
    }
    return fine;
}

static void draw_squares(TileLayer *layer, SDL_Renderer *renderer, const KeelTileMap *map,
                         SDL_FPoint corner, float side, SDL_Point target) {
    TileRun columns = tiles_in_view(map->width, corner.x, side, target.x);
    TileRun rows = tiles_in_view(map->height, corner.y, side, target.y);
    if (columns.count == 0 || rows.count == 0 ||
        !grow_texture(layer, renderer, columns.count, rows.count)) {
        return;
    }
    keel_array_resize(&layer->pixels, (size_t)columns.count * (size_t)rows.count);
    color_tiles(layer->pixels.items, map, columns, rows);
    if (side > LARGEST_TEXEL) {
        fill_tiles(layer->pixels.items, renderer, columns, rows, corner, side, target);
        return;
    }
    SDL_Rect from = {0, 0, columns.count, rows.count};
    SDL_UpdateTexture(layer->texture, &from, layer->pixels.items,
                      columns.count * (int)sizeof(KeelColor));
    // Tiles keep their edges, unless they are so small that some would vanish.
    SDL_SetTextureScaleMode(layer->texture, side < 2 ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    SDL_FRect to = {corner.x + (float)columns.first * side, corner.y + (float)rows.first * side,
                    (float)(columns.count * columns.step) * side,
                    (float)(rows.count * rows.step) * side};
    SDL_RenderCopyF(renderer, layer->texture, &from, &to);
}

void tile_layer_draw(TileLayer *layer, SDL_Renderer *renderer, const KeelTileMap *map,
                     SDL_FPoint corner, float side, SDL_Point target) {
    int parts = map->smooth ? (int)fminf(side / SMOOTH_TEXEL, MOST_PARTS_A_TILE) : 1;
    if (parts <= 1) {
        draw_squares(layer, renderer, map, corner, side, target);
        return;
    }
    TileRun columns = tiles_in_view(map->width, corner.x, side, target.x);
    TileRun rows = tiles_in_view(map->height, corner.y, side, target.y);
    KeelTileMap fine = refine(layer, map, columns, rows, parts);
    corner.x += (float)columns.first * side;
    corner.y += (float)rows.first * side;
    draw_squares(layer, renderer, &fine, corner, side / (float)parts, target);
}

void tile_layer_free(TileLayer *layer) {
    if (layer->texture) {
        SDL_DestroyTexture(layer->texture);
    }
    keel_array_free(&layer->pixels);
    keel_array_free(&layer->refined);
}
