// Draws tile maps. Only the tiles in view are coloured, so a map may be of any size, and may
// change.
#pragma once

#include <representation/canvas.h>

#include <SDL_render.h>

/// Zeroed, it is ready for use.
typedef struct TileLayer {
    SDL_Texture *texture;
    int width, height; ///< Of the texture.
    KEEL_ARRAY(KeelColor) pixels;
    KEEL_ARRAY(uint8_t) refined;
} TileLayer;

/// `corner` is the map's top left on a target of `target` pixels, and a tile is `side` of them
/// wide.
void tile_layer_draw(TileLayer *layer, SDL_Renderer *renderer, const KeelTileMap *map,
                     SDL_FPoint corner, float side, SDL_Point target);

void tile_layer_free(TileLayer *layer);
