// Keys and the mouse work the menu if one is open, and otherwise the hero.
#include "front.h"

static void choose_entry(Menu *menu, int32_t index) {
    if (index >= 0 && index < menu->count) {
        menu->entries[index].choose(menu, menu->entries[index].argument);
    }
}

/// Selects the entry under the mouse, and tells whether there is one.
static bool point_at(Menu *menu, SDL_Point mouse) {
    for (int32_t i = 0; i < menu->count; i++) {
        SDL_Rect box = box_of_entry(menu, i);
        if (SDL_PointInRect(&mouse, &box)) {
            menu->selected = i;
            return true;
        }
    }
    return false;
}

static void press_key(Menu *menu, SDL_Scancode key) {
    if (key == SDL_SCANCODE_ESCAPE) {
        open_page(menu, menu->page == PAGE_PAUSE ? PAGE_NONE : PAGE_PAUSE);
    } else if (key == SDL_SCANCODE_F12) {
        screen_of(menu)->wants_photo = true;
    } else if (menu->count == 0) {
        if (key == SDL_SCANCODE_SPACE && pilot_of(menu)->wish.order == ORDER_NONE) {
            pilot_of(menu)->wish.order = ORDER_DASH;
        }
    } else if (key == SDL_SCANCODE_UP || key == SDL_SCANCODE_W) {
        menu->selected = (menu->selected + menu->count - 1) % menu->count;
    } else if (key == SDL_SCANCODE_DOWN || key == SDL_SCANCODE_S) {
        menu->selected = (menu->selected + 1) % menu->count;
    } else if (key == SDL_SCANCODE_RETURN) {
        choose_entry(menu, menu->selected);
    } else if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) {
        choose_entry(menu, (int32_t)(key - SDL_SCANCODE_1));
    }
}

static void handle(Menu *menu, const SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        keel_engine_quit(keel_engine_of(menu));
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press_key(menu, event->key.keysym.scancode);
    } else if (event->type == SDL_MOUSEMOTION) {
        point_at(menu, (SDL_Point){event->motion.x, event->motion.y});
    } else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT &&
               point_at(menu, (SDL_Point){event->button.x, event->button.y})) {
        choose_entry(menu, menu->selected);
    }
}

static int32_t is_held(SDL_Scancode letter, SDL_Scancode arrow) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[letter] || keys[arrow];
}

KEEL_PROCESSOR(phase = input)
static void read_input(Menu *menu, const Hero *hero, const Night *night) {
    list_entries(menu, hero, night);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        handle(menu, &event);
        list_entries(menu, hero, night);
    }
    Controls *wish = &pilot_of(menu)->wish;
    wish->x =
        is_held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - is_held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT);
    wish->y = is_held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - is_held(SDL_SCANCODE_W, SDL_SCANCODE_UP);

    // Behind an ending's menu, the horde goes on.
    bool is_ending = night->fate != FATE_OPEN && menu->page == PAGE_NONE;
    keel_engine_set_paused(keel_engine_of(menu), menu->count > 0 && !is_ending);
}
