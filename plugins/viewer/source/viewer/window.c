#include "window.h"

#include <keel/core/memory.h>

#include <SDL.h>
#include <string.h>

/// With no display, SDL falls back on a driver that shows nothing. That is fine if it was asked
/// for.
static bool start_video(KeelError *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // The host decides what Ctrl-C does.
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    const char *driver = started ? SDL_GetCurrentVideoDriver() : "";
    bool is_blind = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    if (started && (!is_blind || SDL_getenv("SDL_VIDEODRIVER"))) {
        return true;
    }
    keel_fail(error, KEEL_ERROR_IO,
              "the viewer cannot open a window: %s; use --headless, or --screenshot FILE.png",
              started ? "there is no display" : SDL_GetError());
    if (started) {
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    return false;
}

ViewerWindow *window_open(const KeelViewer *viewer, KeelError *error) {
    if (!start_video(error)) {
        return NULL;
    }
    ViewerWindow *window = KEEL_NEW(ViewerWindow);
    window->handle = SDL_CreateWindow(keel_string_chars(&viewer->title), SDL_WINDOWPOS_CENTERED,
                                      SDL_WINDOWPOS_CENTERED, viewer->width, viewer->height,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->renderer = window->handle ? SDL_CreateRenderer(window->handle, -1, 0) : NULL;
    if (window->renderer) {
        window->painter = painter_create(window->renderer, keel_string_chars(&viewer->font), error);
    } else {
        keel_fail(error, KEEL_ERROR_IO, "the viewer cannot open a window: %s", SDL_GetError());
    }
    if (!window->painter) {
        window_close(window);
        return NULL;
    }
    window->mouse = (SDL_Point){viewer->width / 2, viewer->height / 2};
    return window;
}

void window_close(ViewerWindow *window) {
    if (!window) {
        return;
    }
    painter_destroy(window->painter);
    if (window->renderer) {
        SDL_DestroyRenderer(window->renderer);
    }
    if (window->handle) {
        SDL_DestroyWindow(window->handle);
    }
    keel_free(window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}
