// Cuts a textured quad down to the part that lies on a target.
#pragma once

#include <SDL_render.h>

/// Each of four cuts adds a corner to a convex polygon. Rounding may dent it, and so double them.
#define MOST_CORNERS 64

typedef struct Polygon {
    int count;
    SDL_Vertex corners[MOST_CORNERS];
} Polygon;

Polygon clip_quad(const SDL_Vertex *quad, float width, float height);
