#include "painter.h"

#include "camera.h"
#include "lettering.h"
#include "stamps.h"
#include "tile_layer.h"

#include <keel/core/memory.h>

#include <math.h>

// In the canvas's pixels.
#define SMALLEST_INSTANCE 1.5F
#define PANEL_TEXT_SIZE 14.0F
#define PANEL_LINE_HEIGHT 20.0F
#define PANEL_MARGIN 12.0F

/// Takes a place to the target's pixels.
typedef struct Projection {
    float zoom;
    SDL_FPoint from, to; ///< One place, and its pixel.
} Projection;

struct Painter {
    SDL_Renderer *renderer;
    Stamps *stamps;
    Lettering *lettering;
    TileLayer tiles;
    // These are for the picture that is being drawn.
    SDL_Point target;
    Projection world, screen;
};

Painter *painter_create(SDL_Renderer *renderer, const char *font, KeelError *error) {
    Painter *painter = KEEL_NEW(Painter);
    painter->renderer = renderer;
    painter->stamps = stamps_create(renderer);
    if (painter->stamps) {
        painter->lettering = lettering_create(renderer, font, error);
    } else {
        keel_fail(error, KEEL_ERROR_IO, "the viewer cannot make a texture: %s", SDL_GetError());
    }
    if (!painter->lettering) {
        painter_destroy(painter);
        return NULL;
    }
    return painter;
}

void painter_destroy(Painter *painter) {
    if (painter) {
        tile_layer_free(&painter->tiles);
        lettering_destroy(painter->lettering);
        stamps_destroy(painter->stamps);
        keel_free(painter);
    }
}

static SDL_FPoint project(const Projection *projection, float x, float y) {
    return (SDL_FPoint){projection->to.x + (x - projection->from.x) * projection->zoom,
                        projection->to.y + (y - projection->from.y) * projection->zoom};
}

static void draw_figure(Painter *painter, KeelFigure figure) {
    const Projection *projection = figure.on_screen ? &painter->screen : &painter->world;
    SDL_FPoint middle = project(projection, figure.x, figure.y);
    figure.x = middle.x;
    figure.y = middle.y;
    figure.width *= projection->zoom;
    figure.height *= projection->zoom;
    stamps_add(painter->stamps, &figure);
}

static void draw_batch(Painter *painter, const KeelInstanceBatch *batch) {
    // From afar, a crowd would otherwise fall between the pixels.
    float size = batch->look.size * painter->world.zoom;
    size = size > 0 ? fmaxf(size, SMALLEST_INSTANCE * painter->screen.zoom) : 0;
    for (size_t i = 0; i < batch->instances.count; i++) {
        const KeelInstance *instance = &batch->instances.items[i];
        const KeelTransform *at = &instance->transform;
        SDL_FPoint middle = project(&painter->world, at->position.x, at->position.y);
        stamps_add(painter->stamps, &(KeelFigure){.shape = batch->look.shape,
                                                  .x = middle.x,
                                                  .y = middle.y,
                                                  .width = size * at->scale,
                                                  .height = size * at->scale,
                                                  .rotation = at->rotation,
                                                  .color = instance->color});
    }
}

static void draw_captions(Painter *painter, const KeelCanvas *canvas, bool on_screen) {
    for (size_t i = 0; i < canvas->captions.count; i++) {
        const KeelCaption *caption = &canvas->captions.items[i];
        KeelTextStyle style = caption->style;
        SDL_FPoint at = project(on_screen ? &painter->screen : &painter->world, style.x, style.y);
        float size = style.size * painter->screen.zoom;
        float reach = size * (float)(caption->text.length + 1);
        if (style.on_screen == on_screen && at.x > -reach && at.y > -2 * size &&
            at.x < (float)painter->target.x + reach && at.y < (float)painter->target.y + size) {
            TextLine line =
                lettering_prepare(painter->lettering, keel_string_chars(&caption->text), size);
            float back = on_screen ? 0 : 0.5F;
            lettering_draw(painter->lettering, line, at.x - back * (float)line.width,
                           at.y - back * (float)line.height, style.color);
        }
    }
}

static void draw_world(Painter *painter, const KeelCanvas *canvas) {
    for (size_t i = 0; i < canvas->maps.count; i++) {
        const KeelTileMap *map = &canvas->maps.items[i];
        tile_layer_draw(&painter->tiles, painter->renderer, map,
                        project(&painter->world, map->x, map->y),
                        map->tile_size * painter->world.zoom, painter->target);
    }
    size_t batch = 0, batch_count = canvas->batches.count;
    for (size_t i = 0; i < canvas->figures.count; i++) {
        const KeelFigure *figure = &canvas->figures.items[i];
        while (batch < batch_count && canvas->batches.items[batch].look.layer <= figure->layer) {
            draw_batch(painter, &canvas->batches.items[batch++]);
        }
        if (!figure->on_screen) {
            draw_figure(painter, *figure);
        }
    }
    while (batch < batch_count) {
        draw_batch(painter, &canvas->batches.items[batch++]);
    }
    stamps_flush(painter->stamps);
    draw_captions(painter, canvas, false);
}

static void draw_screen(Painter *painter, const KeelCanvas *canvas) {
    for (size_t i = 0; i < canvas->figures.count; i++) {
        if (canvas->figures.items[i].on_screen) {
            draw_figure(painter, canvas->figures.items[i]);
        }
    }
    stamps_flush(painter->stamps);
    draw_captions(painter, canvas, true);
}

static TextLine panel_line(Painter *painter, const KeelString *note) {
    return lettering_prepare(painter->lettering, keel_string_chars(note),
                             PANEL_TEXT_SIZE * painter->screen.zoom);
}

static void draw_panel(Painter *painter, const KeelStrings *notes) {
    float scale = painter->screen.zoom, widest = 0;
    for (size_t i = 0; i < notes->count; i++) {
        widest = fmaxf(widest, (float)panel_line(painter, &notes->items[i]).width / scale);
    }
    if (widest == 0) {
        return;
    }
    // Its width moves in steps, so that it keeps still while the numbers run.
    float width = ceilf(widest / 24) * 24 + 2 * PANEL_MARGIN;
    float height = (float)notes->count * PANEL_LINE_HEIGHT + 1.5F * PANEL_MARGIN;
    draw_figure(painter, (KeelFigure){.shape = KEEL_SHAPE_SQUARE,
                                      .x = PANEL_MARGIN + width / 2,
                                      .y = PANEL_MARGIN + height / 2,
                                      .width = width,
                                      .height = height,
                                      .color = keel_rgba(0x0b0d14, 215),
                                      .on_screen = true});
    stamps_flush(painter->stamps);
    for (size_t i = 0; i < notes->count; i++) {
        float top = 1.85F * PANEL_MARGIN + (float)i * PANEL_LINE_HEIGHT;
        lettering_draw(painter->lettering, panel_line(painter, &notes->items[i]),
                       2 * PANEL_MARGIN * scale, top * scale, keel_rgb(0xe8eaf2));
    }
}

void painter_draw(Painter *painter, KeelCanvas *canvas, bool with_panel) {
    SDL_GetRendererOutputSize(painter->renderer, &painter->target.x, &painter->target.y);
    float width = (float)painter->target.x, height = (float)painter->target.y;
    painter->screen = (Projection){.zoom = height / (float)canvas->height};
    stamps_begin(painter->stamps, width, height);

    KeelColor ground = canvas->background;
    SDL_SetRenderDrawColor(painter->renderer, ground.red, ground.green, ground.blue, 255);
    SDL_RenderClear(painter->renderer);
    if (camera_fit(canvas)) {
        painter->world = (Projection){
            height / canvas->span, {canvas->center.x, canvas->center.y}, {width / 2, height / 2}};
        draw_world(painter, canvas);
    }
    draw_screen(painter, canvas);
    if (with_panel) {
        draw_panel(painter, &canvas->notes);
    }
    lettering_end_picture(painter->lettering);
}
