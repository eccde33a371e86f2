// What a window shows besides the agents. A headless run skips it.
#include "crowd.h"

#include <representation.h>

KEEL_PROCESSOR(phase = present)
static void show_city(const City *city, const Crowd *crowd, KeelCanvas *canvas) {
    keel_canvas_tiles(canvas,
                      &(KeelTileMap){.width = city->grid.width,
                                     .height = city->grid.height,
                                     .tiles = city->grid.terrain.items,
                                     .palette = {[KEEL_TERRAIN_WALL] = keel_rgb(0x12141f),
                                                 [KEEL_TERRAIN_GROUND] = keel_rgb(0x2c3048),
                                                 [KEEL_TERRAIN_WATER] = keel_rgb(0x143c64)}});
    keel_canvas_note(canvas, "%d walking, %d arrived", crowd->walking, crowd->arrived);
}
