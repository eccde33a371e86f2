#include "clip.h"

static SDL_FPoint point_between(SDL_FPoint a, SDL_FPoint b, double share) {
    return (SDL_FPoint){(float)(a.x + ((double)b.x - a.x) * share),
                        (float)(a.y + ((double)b.y - a.y) * share)};
}

/// Keeps the places whose product with `normal` is at most `limit`.
static Polygon cut_polygon(const Polygon *whole, SDL_FPoint normal, double limit) {
    Polygon part = {0};
    for (int i = 0; i < whole->count; i++) {
        SDL_Vertex a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        double a_beyond = a.position.x * normal.x + a.position.y * normal.y - limit;
        double b_beyond = b.position.x * normal.x + b.position.y * normal.y - limit;
        if (a_beyond <= 0) {
            part.corners[part.count++] = a;
        }
        if ((a_beyond <= 0) != (b_beyond <= 0)) {
            double share = a_beyond / (a_beyond - b_beyond);
            part.corners[part.count++] =
                (SDL_Vertex){point_between(a.position, b.position, share), a.color,
                             point_between(a.tex_coord, b.tex_coord, share)};
        }
    }
    return part;
}

Polygon clip_quad(const SDL_Vertex *quad, float width, float height) {
    Polygon polygon = {4, {quad[0], quad[1], quad[2], quad[3]}};
    polygon = cut_polygon(&polygon, (SDL_FPoint){-1, 0}, 0);
    polygon = cut_polygon(&polygon, (SDL_FPoint){0, -1}, 0);
    polygon = cut_polygon(&polygon, (SDL_FPoint){1, 0}, width);
    return cut_polygon(&polygon, (SDL_FPoint){0, 1}, height);
}
