// Draws shapes in bulk: each is a quad of one texture, and thousands go to SDL in one call.
#pragma once

#include <representation/canvas.h>

#include <SDL_render.h>

typedef struct Stamps Stamps;

/// Null if SDL fails.
Stamps *stamps_create(SDL_Renderer *renderer);

void stamps_destroy(Stamps *stamps);

/// Starts a picture on a target of that size, outside which shapes are dropped.
void stamps_begin(Stamps *stamps, float width, float height);

/// Queues a figure that is measured in the target's pixels.
void stamps_add(Stamps *stamps, const KeelFigure *figure);

/// Draws what is queued.
void stamps_flush(Stamps *stamps);
