#include "stamps.h"

#include "clip.h"

#include <keel/core/memory.h>

#include <math.h>
#include <string.h>

#define QUADS_A_CALL 8192

// SDL has no mipmaps, so the atlas has a row of all shapes in each of these sizes.
static const int cell_sizes[] = {8, 32, 128};
enum {
    CELL_BORDER = 1,
    CELL_STRIDE = 128 + 2 * CELL_BORDER,
    ATLAS_WIDTH = KEEL_SHAPE_COUNT * CELL_STRIDE,
    ATLAS_HEIGHT = KEEL_COUNT(cell_sizes) * CELL_STRIDE
};

struct Stamps {
    SDL_Renderer *renderer;
    SDL_Texture *atlas;
    float width, height;
    int count;
    SDL_Vertex vertices[QUADS_A_CALL * 4];
    int indices[QUADS_A_CALL * 6];
};

/// How far a point lies inside the shape's edge. The shape reaches from -1 to 1.
static float depth_in(KeelShape shape, float x, float y) {
    switch (shape) {
    case KEEL_SHAPE_SQUARE:
        return 1; // Even its border is solid, so that squares meet without a seam.
    case KEEL_SHAPE_TRIANGLE:
        return fminf(x + 1, (1 - x - 2 * fabsf(y)) / sqrtf(5));
    case KEEL_SHAPE_DIAMOND:
        return (1 - fabsf(x) - fabsf(y)) / sqrtf(2);
    case KEEL_SHAPE_RING:
        return 0.1F - fabsf(hypotf(x, y) - 0.9F);
    default:
        return 1 - hypotf(x, y);
    }
}

static uint8_t coverage(KeelShape shape, int size, int column, int row) {
    float half = (float)size / 2;
    float depth =
        depth_in(shape, ((float)column + 0.5F) / half - 1, ((float)row + 0.5F) / half - 1);
    float share = shape == KEEL_SHAPE_GLOW ? depth : depth * half + 0.5F;
    share = fminf(fmaxf(share, 0), 1);
    return (uint8_t)lroundf(255 *
                            (shape == KEEL_SHAPE_GLOW ? share * share * (3 - 2 * share) : share));
}

static void paint_cell(KeelColor *corner, KeelShape shape, int size) {
    for (int row = 0; row < size + 2 * CELL_BORDER; row++) {
        for (int column = 0; column < size + 2 * CELL_BORDER; column++) {
            corner[row * ATLAS_WIDTH + column] =
                keel_rgba(0xffffff, coverage(shape, size, column - CELL_BORDER, row - CELL_BORDER));
        }
    }
}

static SDL_Texture *create_atlas(SDL_Renderer *renderer) {
    SDL_Texture *atlas = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                           SDL_TEXTUREACCESS_STATIC, ATLAS_WIDTH, ATLAS_HEIGHT);
    if (!atlas) {
        return NULL;
    }
    KeelColor *pixels = KEEL_NEW_ARRAY(KeelColor, ATLAS_WIDTH * ATLAS_HEIGHT);
    for (size_t row = 0; row < KEEL_COUNT(cell_sizes); row++) {
        for (size_t shape = 0; shape < KEEL_SHAPE_COUNT; shape++) {
            paint_cell(&pixels[(row * ATLAS_WIDTH + shape) * CELL_STRIDE], (KeelShape)shape,
                       cell_sizes[row]);
        }
    }
    SDL_UpdateTexture(atlas, NULL, pixels, ATLAS_WIDTH * sizeof(KeelColor));
    SDL_SetTextureBlendMode(atlas, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(atlas, SDL_ScaleModeLinear);
    keel_free(pixels);
    return atlas;
}

Stamps *stamps_create(SDL_Renderer *renderer) {
    SDL_Texture *atlas = create_atlas(renderer);
    if (!atlas) {
        return NULL;
    }
    Stamps *stamps = KEEL_NEW(Stamps);
    stamps->renderer = renderer;
    stamps->atlas = atlas;
    static const int corners[] = {0, 1, 2, 2, 3, 0};
    for (int i = 0; i < QUADS_A_CALL * 6; i++) {
        stamps->indices[i] = i / 6 * 4 + corners[i % 6];
    }
    return stamps;
}

void stamps_destroy(Stamps *stamps) {
    if (stamps) {
        SDL_DestroyTexture(stamps->atlas);
        keel_free(stamps);
    }
}

void stamps_begin(Stamps *stamps, float width, float height) {
    stamps->width = width;
    stamps->height = height;
}

static SDL_FRect cell_for(KeelShape shape, float pixels) {
    int row = (pixels > 12) + (pixels > 48);
    float size = (float)cell_sizes[row];
    return (SDL_FRect){(float)((int)shape * CELL_STRIDE + CELL_BORDER) / ATLAS_WIDTH,
                       (float)(row * CELL_STRIDE + CELL_BORDER) / ATLAS_HEIGHT, size / ATLAS_WIDTH,
                       size / ATLAS_HEIGHT};
}

static void queue_quad(Stamps *stamps, const SDL_Vertex *quad) {
    if (stamps->count == QUADS_A_CALL) {
        stamps_flush(stamps);
    }
    memcpy(&stamps->vertices[4 * stamps->count++], quad, 4 * sizeof *quad);
}

/// SDL's software renderer crashes on a quad that is far larger than its target.
static void queue_clipped(Stamps *stamps, const SDL_Vertex *quad) {
    Polygon part = clip_quad(quad, stamps->width, stamps->height);
    const SDL_Vertex *corners = part.corners;
    for (int i = 2; i < part.count; i += 2) {
        int last = i + 1 < part.count ? i + 1 : i;
        queue_quad(stamps, (SDL_Vertex[]){corners[0], corners[i - 1], corners[i], corners[last]});
    }
}

void stamps_add(Stamps *stamps, const KeelFigure *figure) {
    float x = figure->x, y = figure->y, right = figure->width / 2, down = figure->height / 2;
    float reach = fabsf(right) + fabsf(down);
    // Written so that NaN fails it too.
    if (!(x + reach > 0 && x - reach < stamps->width && y + reach > 0 &&
          y - reach < stamps->height && reach < INFINITY)) {
        return;
    }
    SDL_FPoint along = {right, 0}, across = {0, down};
    if (figure->rotation != 0 && isfinite(figure->rotation)) {
        float cosine = cosf(figure->rotation), sine = sinf(figure->rotation);
        along = (SDL_FPoint){right * cosine, right * sine};
        across = (SDL_FPoint){-down * sine, down * cosine};
    }
    SDL_FRect cell = cell_for(figure->shape, reach);
    SDL_Color color = {figure->color.red, figure->color.green, figure->color.blue,
                       figure->color.alpha};
    SDL_Vertex quad[4];
    quad[0] =
        (SDL_Vertex){{x - along.x - across.x, y - along.y - across.y}, color, {cell.x, cell.y}};
    quad[1] = (SDL_Vertex){
        {x + along.x - across.x, y + along.y - across.y}, color, {cell.x + cell.w, cell.y}};
    quad[2] = (SDL_Vertex){{x + along.x + across.x, y + along.y + across.y},
                           color,
                           {cell.x + cell.w, cell.y + cell.h}};
    quad[3] = (SDL_Vertex){
        {x - along.x + across.x, y - along.y + across.y}, color, {cell.x, cell.y + cell.h}};
    if (reach > stamps->height) {
        queue_clipped(stamps, quad);
    } else {
        queue_quad(stamps, quad);
    }
}

void stamps_flush(Stamps *stamps) {
    if (stamps->count > 0) {
        SDL_RenderGeometry(stamps->renderer, stamps->atlas, stamps->vertices, 4 * stamps->count,
                           stamps->indices, 6 * stamps->count);
        stamps->count = 0;
    }
}
