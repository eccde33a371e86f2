// Draws a canvas with an SDL renderer, whether that is a window's or a picture's.
#pragma once

#include <representation/canvas.h>

#include <SDL_render.h>

typedef struct Painter Painter;

/// It borrows the renderer. `font` is as for `KeelViewer`. Null on failure.
Painter *painter_create(SDL_Renderer *renderer, const char *font, KeelError *error);

void painter_destroy(Painter *painter);

/// Draws a canvas that has been gathered. The target may have several pixels to each of its own.
void painter_draw(Painter *painter, KeelCanvas *canvas, bool with_panel);
