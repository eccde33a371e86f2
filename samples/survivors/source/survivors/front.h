/// What the player sees, hears and presses. The files in front/ read the rules' state, and reach
/// the rules only through the pilot. Nothing that they change is saved or hashed.
#pragma once

#include "rules.h"

#include <SDL.h>
#include <SDL_ttf.h>

#define SCREEN_WIDTH 1280
#define SCREEN_HEIGHT 720

#define WHITE ((SDL_Color){244, 240, 232, 255})
#define GREY ((SDL_Color){160, 164, 190, 255})
#define GOLD ((SDL_Color){255, 205, 96, 255})
#define SHADE ((SDL_Color){14, 12, 26, 215})

// Content

/// A sprite: rows of letters from the palette in pictures.c, or a ring of light.
KEEL_CLASS()
typedef struct Picture {
    KeelAsset base;
    KEEL_ARRAY(KeelString) rows;
    /// In place of rows: the letter of the ring's colour.
    KeelString ring;
    /// Where it is in the atlas.
    KEEL_PROPERTY(ignore)
    SDL_Rect place;
} Picture;

#define POSE_HEIGHT 96

/// The versions of each picture. The atlas has a row for each.
KEEL_ENUM()
typedef enum Pose {
    POSE_RIGHT,
    POSE_LEFT,
    POSE_FLASH,
    POSE_COUNT
} Pose;

/// How an entity is drawn.
KEEL_STRUCT(shared_fragment)
typedef struct Look {
    Picture *picture;
    /// Those of a layer are sorted by how far down they stand. The hero is in layer 0.
    KEEL_PROPERTY(min = -1, max = 1)
    int32_t layer;
} Look;

/// How a level is drawn.
KEEL_CLASS()
typedef struct Scenery {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(default = 3, min = 1, max = 8)
    float zoom;
    /// Red, green and blue.
    uint8_t ground[3];
    KEEL_ARRAY(Picture *) litter;
} Scenery;

// The window

/// It lasts as long as the engine, so neither a new level nor new code closes it.
KEEL_CLASS()
typedef struct Screen {
    KeelEngineSubsystem base;
    /// Where F12 puts a picture of the window.
    KEEL_PROPERTY(default = "survivors.png")
    KeelString photo;
    bool wants_photo;
    KEEL_PROPERTY(ignore)
    SDL_Window *window;
    KEEL_PROPERTY(ignore)
    SDL_Renderer *renderer;
    KEEL_PROPERTY(ignore)
    SDL_Texture *atlas;
    KEEL_PROPERTY(ignore)
    TTF_Font *small_font, *large_font;
    /// 0 on a machine with no sound.
    KEEL_PROPERTY(ignore)
    SDL_AudioDeviceID speaker;
} Screen;

#define SAMPLES_A_SECOND 44100

/// The screen, from any object of its engine.
Screen *screen_of(const void *object);

/// Draws every Picture into a new atlas.
void paint_atlas(Screen *screen);

void draw_picture(const Screen *screen, const Picture *picture, Pose pose, SDL_FRect to,
                  float opacity);

void draw_box(const Screen *screen, SDL_Rect box, SDL_Color colour);

/// Where a text goes, and in what style.
typedef struct Pen {
    int x, y;
    SDL_Color colour;
    float anchor; ///< The part of the text that is at `x`: 0 is its left end, and 1 its right.
    bool is_large;
} Pen;

void draw_text(const Screen *screen, Pen pen, const char *format, ...) KEEL_PRINTF(3, 4);

// Menus

typedef struct Menu Menu;

typedef void Choice(Menu *menu, int32_t argument);

typedef struct Entry {
    char label[64], detail[128];
    const Picture *icon;
    Choice *choose;
    int32_t argument;
} Entry;

#define MOST_ENTRIES 8

/// Which part of the pause menu is open.
KEEL_ENUM()
typedef enum Page {
    PAGE_NONE,
    PAGE_PAUSE,
    PAGE_SAVE,
    PAGE_LOAD,
} Page;

/// Its title and entries are listed anew in each tick. With no entries, there is no menu.
KEEL_CLASS()
typedef struct Menu {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(transient)
    Page page;
    KEEL_PROPERTY(transient)
    int32_t selected, count;
    KEEL_PROPERTY(transient)
    KeelString title;
    KEEL_PROPERTY(ignore)
    Entry entries[MOST_ENTRIES];
} Menu;

/// Fills the menu for the state that the game is in.
void list_entries(Menu *menu, const Hero *hero, const Night *night);

/// Fills it with the save slots, for saving or loading as its page says.
void list_slots(Menu *menu);

Entry *add_entry(Menu *menu, const char *label, Choice *choose, int32_t argument);

void open_page(Menu *menu, int32_t page);

/// Where an entry is on the screen.
SDL_Rect box_of_entry(const Menu *menu, int32_t index);

/// The picture that an item's `icon` names, or null.
const Picture *icon_of(const KeelItemDefinition *item);

#include "front.gen.h"
