// Draws a canvas into a PNG file, with SDL's software renderer and so with no display.
#pragma once

#include <representation/canvas.h>
#include <viewer.h>

/// Whether a picture could be written there, so that a long run need not end in a refusal.
bool picture_check_path(const char *path, KeelError *error);

/// Draws a canvas that has been gathered, at its own size.
bool picture_write(const KeelViewer *viewer, KeelCanvas *canvas, const char *path,
                   KeelError *error);
