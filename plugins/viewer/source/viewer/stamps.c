#include "stamps.h"

#include <keel/core/math.h>
#include <keel/core/memory.h>

#include <math.h>
#include <string.h>

#define QUADS_A_CALL 8192
#define CIRCLE_CORNERS 128
#define RING_HOLE 0.8F
/// In pixels. On a larger quad, the arithmetic of SDL's software renderer overflows.
#define LONGEST_EDGE 512.0F
/// Beyond this, a float no longer tells one pixel from the next few, and the figure is left out.
#define LARGEST_REACH 1e8F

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
        return fminf(1 - hypotf(x, y), hypotf(x, y) - RING_HOLE);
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

static bool touches_target(const Stamps *stamps, const SDL_Vertex *quad) {
    bool left = true, right = true, above = true, below = true;
    for (int i = 0; i < 4; i++) {
        left &= quad[i].position.x <= 0;
        right &= quad[i].position.x >= stamps->width;
        above &= quad[i].position.y <= 0;
        below &= quad[i].position.y >= stamps->height;
    }
    return !(left || right || above || below);
}

static float edge_length(SDL_Vertex a, SDL_Vertex b) {
    return fmaxf(fabsf(a.position.x - b.position.x), fabsf(a.position.y - b.position.y));
}

static SDL_Vertex halfway(SDL_Vertex a, SDL_Vertex b) {
    return (SDL_Vertex){{(a.position.x + b.position.x) / 2, (a.position.y + b.position.y) / 2},
                        a.color,
                        {(a.tex_coord.x + b.tex_coord.x) / 2, (a.tex_coord.y + b.tex_coord.y) / 2}};
}

/// On whole pixels, so that pieces meet without a seam.
static SDL_Vertex snapped(SDL_Vertex vertex) {
    vertex.position = (SDL_FPoint){roundf(vertex.position.x), roundf(vertex.position.y)};
    return vertex;
}

static void queue_piece(Stamps *stamps, const SDL_Vertex *quad) {
    SDL_Vertex piece[] = {snapped(quad[0]), snapped(quad[1]), snapped(quad[2]), snapped(quad[3])};
    if (edge_length(piece[0], piece[3]) == 0) {
        // SDL's software renderer takes an upright wedge of one colour for a rectangle, and drops
        // it. This corner's triangle has no area, so its colour is never seen.
        piece[3].color.a ^= 1;
    }
    queue_quad(stamps, piece);
}

/// Halves a quad until the pieces that touch the target are small enough.
static void queue_pieces(Stamps *stamps, const SDL_Vertex *quad) {
    if (!touches_target(stamps, quad)) {
        return;
    }
    float width = fmaxf(edge_length(quad[0], quad[1]), edge_length(quad[3], quad[2]));
    float height = fmaxf(edge_length(quad[1], quad[2]), edge_length(quad[0], quad[3]));
    if (width <= LONGEST_EDGE && height <= LONGEST_EDGE) {
        queue_piece(stamps, quad);
    } else if (width > height) {
        SDL_Vertex top = halfway(quad[0], quad[1]), bottom = halfway(quad[3], quad[2]);
        queue_pieces(stamps, (SDL_Vertex[]){quad[0], top, bottom, quad[3]});
        queue_pieces(stamps, (SDL_Vertex[]){top, quad[1], quad[2], bottom});
    } else {
        SDL_Vertex left = halfway(quad[0], quad[3]), right = halfway(quad[1], quad[2]);
        queue_pieces(stamps, (SDL_Vertex[]){quad[0], quad[1], right, left});
        queue_pieces(stamps, (SDL_Vertex[]){left, right, quad[2], quad[3]});
    }
}

/// The place on a figure's quad where its shape has (x, y), in solid colour.
static SDL_Vertex solid_at(const SDL_Vertex *quad, float x, float y) {
    SDL_FPoint corner = quad[0].position, right = quad[1].position, below = quad[3].position;
    float across = (x + 1) / 2, down = (y + 1) / 2;
    SDL_FRect solid = cell_for(KEEL_SHAPE_SQUARE, 0);
    return (SDL_Vertex){{corner.x + (right.x - corner.x) * across + (below.x - corner.x) * down,
                         corner.y + (right.y - corner.y) * across + (below.y - corner.y) * down},
                        quad[0].color,
                        {solid.x + solid.w / 2, solid.y + solid.h / 2}};
}

/// A regular polygon, with a hole of that share of its radius.
static void queue_polygon(Stamps *stamps, const SDL_Vertex *quad, int corners, float hole) {
    SDL_FPoint from = {1, 0};
    for (int i = 1; i <= corners; i++) {
        float angle = 2 * (float)KEEL_PI * (float)(i % corners) / (float)corners;
        SDL_FPoint to = {cosf(angle), sinf(angle)};
        queue_pieces(stamps,
                     (SDL_Vertex[]){solid_at(quad, from.x * hole, from.y * hole),
                                    solid_at(quad, from.x, from.y), solid_at(quad, to.x, to.y),
                                    solid_at(quad, to.x * hole, to.y * hole)});
        from = to;
    }
}

/// The atlas would blur at this size, so a shape with an edge is made of triangles.
static void queue_large(Stamps *stamps, const SDL_Vertex *quad, KeelShape shape) {
    switch (shape) {
    case KEEL_SHAPE_CIRCLE:
        queue_polygon(stamps, quad, CIRCLE_CORNERS, 0);
        break;
    case KEEL_SHAPE_RING:
        queue_polygon(stamps, quad, CIRCLE_CORNERS, RING_HOLE);
        break;
    case KEEL_SHAPE_DIAMOND:
        queue_polygon(stamps, quad, 4, 0);
        break;
    case KEEL_SHAPE_TRIANGLE:
        queue_pieces(stamps, (SDL_Vertex[]){solid_at(quad, -1, -1), solid_at(quad, 1, 0),
                                            solid_at(quad, 1, 0), solid_at(quad, -1, 1)});
        break;
    default:
        queue_pieces(stamps, quad);
        break;
    }
}

void stamps_add(Stamps *stamps, const KeelFigure *figure) {
    float x = figure->x, y = figure->y, right = figure->width / 2, down = figure->height / 2;
    float reach = fabsf(right) + fabsf(down);
    // Written so that NaN fails it too.
    if (!(x + reach > 0 && x - reach < stamps->width && y + reach > 0 &&
          y - reach < stamps->height && reach < LARGEST_REACH)) {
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
    if (reach > LONGEST_EDGE / 2) {
        queue_large(stamps, quad, figure->shape);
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
