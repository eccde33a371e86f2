#include "lettering.h"

#include <keel/core/hash.h>
#include <keel/core/platform/file.h>
#include <keel/keel.h>

#include <SDL_ttf.h>
#include <math.h>
#include <string.h>

#define LARGEST_TEXT 1024

static const char *const system_fonts[] = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",   // Debian, Ubuntu
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", // Fedora
    "/usr/share/fonts/TTF/DejaVuSans.ttf",               // Arch
    "/System/Library/Fonts/Helvetica.ttc",
    "C:/Windows/Fonts/segoeui.ttf",
};

typedef struct KeptLine {
    TextLine line;
    bool used;
} KeptLine;

struct Lettering {
    SDL_Renderer *renderer;
    TTF_Font *font;
    int size;                           ///< The font's at the moment.
    KEEL_MAP(uint64_t, KeptLine) lines; ///< By a hash of text and size.
};

static TTF_Font *open_system_font(int size) {
    for (size_t i = 0; i < KEEL_COUNT(system_fonts); i++) {
        if (keel_file_exists(system_fonts[i])) {
            return TTF_OpenFont(system_fonts[i], size);
        }
    }
    keel_log(KEEL_LOG_WARNING, "the viewer finds no font, and draws no text; install DejaVu Sans, "
                               "or set KeelViewer.font");
    return NULL;
}

Lettering *lettering_create(SDL_Renderer *renderer, const char *font, KeelError *error) {
    if (TTF_Init() != 0) {
        keel_fail(error, KEEL_ERROR_IO, "cannot start SDL_ttf: %s", TTF_GetError());
        return NULL;
    }
    Lettering *lettering = KEEL_NEW(Lettering);
    lettering->renderer = renderer;
    lettering->size = 14;
    lettering->font =
        *font ? TTF_OpenFont(font, lettering->size) : open_system_font(lettering->size);
    if (*font && !lettering->font) {
        keel_fail_at(error, KEEL_ERROR_IO, (KeelPlace){.file = font},
                     "KeelViewer.font must be a TrueType or OpenType file: %s", TTF_GetError());
        lettering_destroy(lettering);
        return NULL;
    }
    return lettering;
}

void lettering_destroy(Lettering *lettering) {
    if (!lettering) {
        return;
    }
    for (size_t i = 0; i < lettering->lines.count; i++) {
        lettering->lines.values[i].used = false;
    }
    lettering_end_picture(lettering);
    keel_map_free(&lettering->lines);
    if (lettering->font) {
        TTF_CloseFont(lettering->font);
    }
    keel_free(lettering);
    TTF_Quit();
}

static TextLine render_line(Lettering *lettering, const char *text, int size) {
    if (size != lettering->size && TTF_SetFontSize(lettering->font, size) == 0) {
        lettering->size = size;
    }
    SDL_Surface *surface =
        TTF_RenderUTF8_Blended(lettering->font, text, (SDL_Color){255, 255, 255, 255});
    if (!surface) {
        return (TextLine){0};
    }
    TextLine line = {SDL_CreateTextureFromSurface(lettering->renderer, surface), surface->w,
                     surface->h};
    SDL_FreeSurface(surface);
    return line;
}

TextLine lettering_prepare(Lettering *lettering, const char *text, float size) {
    if (!lettering->font || !*text) {
        return (TextLine){0};
    }
    int pixels = (int)lroundf(fminf(fmaxf(size, 1), LARGEST_TEXT));
    uint64_t key = keel_hash_bytes(text, strlen(text), (uint64_t)pixels);
    KeptLine *kept = keel_map_find_or_add(&lettering->lines, key);
    if (!kept->line.texture) {
        kept->line = render_line(lettering, text, pixels);
    }
    kept->used = true;
    return kept->line;
}

static void copy_line(SDL_Renderer *renderer, TextLine line, int x, int y, KeelColor color) {
    SDL_SetTextureColorMod(line.texture, color.red, color.green, color.blue);
    SDL_SetTextureAlphaMod(line.texture, color.alpha);
    SDL_RenderCopy(renderer, line.texture, NULL, &(SDL_Rect){x, y, line.width, line.height});
}

void lettering_draw(Lettering *lettering, TextLine line, float x, float y, KeelColor color) {
    if (line.texture) {
        int left = (int)lroundf(x), top = (int)lroundf(y), drop = line.height / 16 + 1;
        copy_line(lettering->renderer, line, left + drop, top + drop,
                  keel_rgba(0x000000, (uint8_t)(color.alpha * 2 / 3)));
        copy_line(lettering->renderer, line, left, top, color);
    }
}

void lettering_end_picture(Lettering *lettering) {
    for (size_t i = lettering->lines.count; i-- > 0;) {
        KeptLine kept = lettering->lines.values[i];
        lettering->lines.values[i].used = false;
        if (!kept.used) {
            uint64_t key = lettering->lines.keys[i];
            (void)keel_map_remove(&lettering->lines, key);
            if (kept.line.texture) {
                SDL_DestroyTexture(kept.line.texture);
            }
        }
    }
}
