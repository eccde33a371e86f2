// Draws what lies over the scene: bars, the clock, the hero's upgrades, and the open menu.
#include "front.h"

#define MIDDLE (SCREEN_WIDTH / 2)
#define HINT_SECONDS 6

static void draw_bar(const Screen *screen, SDL_Rect box, double share, SDL_Color colour) {
    draw_box(screen, (SDL_Rect){box.x - 2, box.y - 2, box.w + 4, box.h + 4}, SHADE);
    box.w = (int)(box.w * SDL_clamp(share, 0, 1));
    draw_box(screen, box, colour);
}

static void draw_icon(const Screen *screen, const Picture *icon, int x, int y, int zoom) {
    if (icon) {
        Vector size = times((Vector){(float)icon->place.w, (float)icon->place.h}, (float)zoom);
        SDL_FRect to = {(float)x - size.x / 2, (float)y - size.y / 2, size.x, size.y};
        draw_picture(screen, icon, POSE_RIGHT, to, 1);
    }
}

static void draw_upgrades(const Screen *screen, const KeelInventory *inventory) {
    int x = 12;
    for (size_t i = 0; i < inventory->stacks.count; i++) {
        const KeelItemStack *stack = &inventory->stacks.items[i];
        if (keel_item_capability(stack->item, Upgrade)) {
            draw_box(screen, (SDL_Rect){x, SCREEN_HEIGHT - 52, 62, 40}, SHADE);
            draw_icon(screen, icon_of(stack->item), x + 22, SCREEN_HEIGHT - 32, 3);
            draw_text(screen, (Pen){x + 43, SCREEN_HEIGHT - 43, .colour = GOLD}, "%d",
                      stack->count);
            x += 66;
        }
    }
}

KEEL_PROCESSOR(phase = present, after = draw_scene)
static void draw_hud(const Hero *hero, const Night *night, const Menu *menu) {
    const Screen *screen = screen_of(hero);
    const KeelVitals *vitals = &hero->vitals;
    if (hero->since_bite < 0.15F) {
        draw_box(screen, (SDL_Rect){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}, (SDL_Color){255, 0, 0, 40});
    }
    draw_bar(screen, (SDL_Rect){MIDDLE - 22, SCREEN_HEIGHT / 2 + 26, 44, 5},
             vitals->health / vitals->max_health, (SDL_Color){240, 80, 78, 255});
    draw_bar(screen, (SDL_Rect){MIDDLE - 22, SCREEN_HEIGHT / 2 + 35, 44, 2},
             hero->since_dash / DASH_RECOVERY, hero->since_dash < DASH_RECOVERY ? GREY : GOLD);

    int left = (int)ceilf(fmaxf(0, night->seconds - night->elapsed));
    draw_box(screen, (SDL_Rect){0, 0, SCREEN_WIDTH, 56}, SHADE);
    draw_bar(screen, (SDL_Rect){0, 56, SCREEN_WIDTH, 6}, vitals->mana / vitals->max_mana,
             (SDL_Color){98, 216, 255, 255});
    draw_text(screen, (Pen){16, 17, .colour = WHITE}, "%s    Level %d",
              keel_text_chars(&night->name), vitals->level);
    draw_text(screen, (Pen){MIDDLE, 7, GOLD, 0.5F, true}, "%d:%02d", left / 60, left % 60);
    draw_text(screen, (Pen){SCREEN_WIDTH - 16, 17, WHITE, .anchor = 1}, "%d chasing    %d slain",
              night->chasers, hero->kills);
    draw_upgrades(screen, &hero->inventory);
    if (night->elapsed < HINT_SECONDS && menu->count == 0) {
        draw_text(screen, (Pen){MIDDLE, 150, WHITE, 0.5F, true}, "Live until dawn");
        draw_text(screen, (Pen){MIDDLE, 200, GREY, .anchor = 0.5F},
                  "WASD or arrows to walk, Space to dash, Esc to pause");
    }
}

SDL_Rect box_of_entry(const Menu *menu, int32_t index) {
    return (SDL_Rect){MIDDLE - 260, SCREEN_HEIGHT / 2 + 40 + 38 * (2 * index - menu->count), 520,
                      68};
}

static void draw_entry(const Screen *screen, const Entry *entry, SDL_Rect box, bool is_selected) {
    draw_box(screen, box, is_selected ? GOLD : (SDL_Color){74, 78, 110, 255});
    draw_box(screen, (SDL_Rect){box.x + 2, box.y + 2, box.w - 4, box.h - 4},
             (SDL_Color){30, 26, 50, 255});
    draw_icon(screen, entry->icon, box.x + 40, box.y + box.h / 2, 4);
    Pen pen = {box.x + (entry->icon ? 80 : 24), box.y + (entry->detail[0] ? 11 : 23),
               .colour = is_selected ? GOLD : WHITE};
    draw_text(screen, pen, "%s", entry->label);
    draw_text(screen, (Pen){pen.x, pen.y + 25, .colour = GREY}, "%s", entry->detail);
}

KEEL_PROCESSOR(phase = present, after = draw_hud)
static void draw_menu(const Menu *menu) {
    const Screen *screen = screen_of(menu);
    if (menu->count > 0) {
        draw_box(screen, (SDL_Rect){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}, (SDL_Color){8, 6, 16, 150});
        draw_text(screen, (Pen){MIDDLE, box_of_entry(menu, 0).y - 64, WHITE, 0.5F, true}, "%s",
                  keel_string_chars(&menu->title));
    }
    for (int32_t i = 0; i < menu->count; i++) {
        draw_entry(screen, &menu->entries[i], box_of_entry(menu, i), i == menu->selected);
    }
}
