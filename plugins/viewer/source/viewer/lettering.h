// Draws lines of text with SDL_ttf, and keeps each as a texture for as long as it is drawn.
#pragma once

#include <keel/core/error.h>
#include <representation/look.h>

#include <SDL_render.h>

typedef struct Lettering Lettering;

/// A line that is ready to draw, until `lettering_end_picture`. Zeroed, it draws nothing.
typedef struct TextLine {
    SDL_Texture *texture;
    int width, height;
} TextLine;

/// With an empty `font` it takes one from the system, and warns and draws nothing if there is none.
/// Null if the given font cannot be read.
Lettering *lettering_create(SDL_Renderer *renderer, const char *font, KeelError *error);

void lettering_destroy(Lettering *lettering);

TextLine lettering_prepare(Lettering *lettering, const char *text, float size);

/// Draws it from its top left, with a shadow that keeps it legible on any ground.
void lettering_draw(Lettering *lettering, TextLine line, float x, float y, KeelColor color);

/// Frees the lines that this picture did not use.
void lettering_end_picture(Lettering *lettering);
