// What a window shows besides the shapes in content: the land, and two components for actors.
#include "town.h"

/// Seen from farther than this, a forest is only its colour.
#define TREE_SPAN 140

static KeelColor mix(uint32_t from, uint32_t to, int part, int whole) {
    KeelColor a = keel_rgb(from), b = keel_rgb(to);
    return (KeelColor){(uint8_t)(a.red + (b.red - a.red) * part / whole),
                       (uint8_t)(a.green + (b.green - a.green) * part / whole),
                       (uint8_t)(a.blue + (b.blue - a.blue) * part / whole), 255};
}

static KeelColor color_at(int height) {
    return height < SHORE_HEIGHT
               ? mix(0x265c8a, 0x62b6c4, height * height, SHORE_HEIGHT * SHORE_HEIGHT)
           : height < MEADOW_HEIGHT ? keel_rgb(0xe6d7a3)
           : height < FOREST_HEIGHT
               ? mix(0x94c062, 0x5c9448, height - MEADOW_HEIGHT, FOREST_HEIGHT - MEADOW_HEIGHT)
               : keel_rgb(0x3c7040);
}

static void draw_tree(KeelCanvas *canvas, KeelCell cell, size_t index) {
    KeelRandom random = keel_random_seed(index);
    float x = (float)cell.x + keel_random_float(&random),
          y = (float)cell.y + keel_random_float(&random);
    float width = keel_random_range(&random, 1.4F, 2.3F);
    int shade = keel_random_int(&random, 0, 9);
    if (keel_random_chance(&random, 0.45)) {
        keel_canvas_figure(canvas, &(KeelFigure){.x = x + 0.25F,
                                                 .y = y + 0.3F,
                                                 .width = width,
                                                 .color = keel_rgba(0x10281c, 90),
                                                 .layer = 8});
        keel_canvas_figure(canvas, &(KeelFigure){.x = x,
                                                 .y = y,
                                                 .width = width,
                                                 .color = mix(0x245c3a, 0x44843e, shade, 9),
                                                 .layer = 8});
        keel_canvas_figure(canvas, &(KeelFigure){.x = x - 0.2F,
                                                 .y = y - 0.25F,
                                                 .width = width / 2,
                                                 .color = mix(0x32704a, 0x5c9c4a, shade, 9),
                                                 .layer = 8});
    }
}

static void draw_forests(const Land *land, KeelCanvas *canvas) {
    int32_t x = (int32_t)canvas->center.x, y = (int32_t)canvas->center.y;
    int32_t reach = (int32_t)canvas->span + 2;
    for (KeelCell cell = {0, y - reach}; cell.y <= y + reach; cell.y++) {
        for (cell.x = x - 2 * reach; cell.x <= x + 2 * reach; cell.x++) {
            size_t index = keel_grid_index(&land->grid, cell);
            if (keel_grid_contains(&land->grid, cell) &&
                land->heights.items[index] >= FOREST_HEIGHT) {
                draw_tree(canvas, cell, index);
            }
        }
    }
}

KEEL_PROCESSOR(phase = present)
static void show_land(const Land *land, const Town *town, KeelCanvas *canvas) {
    if (canvas->center.x == 0 && canvas->center.y == 0 && town->villages.count > 0) {
        Position middle = middle_of(town->villages.items[0].middle);
        canvas->center = (KeelPoint){middle.x, middle.y, 0};
    }
    KeelTileMap ground = {.width = land->grid.width,
                          .height = land->grid.height,
                          .tiles = land->heights.items,
                          .smooth = true};
    KeelTileMap trails = ground;
    trails.tiles = land->wear.items;
    for (int i = 0; i < 256; i++) {
        ground.palette[i] = color_at(i);
        trails.palette[i] = keel_rgba(0xcdb482, (uint8_t)(i < 12   ? 0
                                                          : i < 50 ? 6 * (i - 12)
                                                                   : 230));
    }
    keel_canvas_tiles(canvas, &ground);
    keel_canvas_tiles(canvas, &trails);
    if (canvas->span > 0 && canvas->span < TREE_SPAN) {
        draw_forests(land, canvas);
    }
}

/// A capability: the colour that an item has on a villager's back.
KEEL_CLASS()
typedef struct Bundle {
    KeelItemCapability base;
    KeelColor color;
} Bundle;

/// A shape that is seen while its villager carries its product, in the colour of that.
KEEL_CLASS()
typedef struct LoadComponent {
    KeelShapeComponent base;
} LoadComponent;

KEEL_FUNCTION(override = keel_actor_component_draw)
static void draw_load(const LoadComponent *load, KeelCanvas *canvas, const KeelTransform *at) {
    const KeelWorld *world = keel_world_of(canvas);
    KeelEntity villager = keel_actor_of(load)->entity;
    const Occupation *occupation = keel_entity_get(world, villager, Occupation);
    const KeelInventory *pack = keel_entity_get(world, villager, KeelInventory);
    const Bundle *bundle = occupation ? keel_item_capability(occupation->product, Bundle) : NULL;
    if (bundle && pack && keel_inventory_find(pack, occupation->product) >= 0) {
        keel_canvas_figure(canvas, &(KeelFigure){.shape = load->base.shape,
                                                 .x = at->position.x + load->base.x,
                                                 .y = at->position.y + load->base.y,
                                                 .width = load->base.width * at->scale,
                                                 .color = bundle->color,
                                                 .layer = load->base.layer});
    }
}

/// A shape that turns, such as a mill's sail.
KEEL_CLASS()
typedef struct SpinningComponent {
    KeelShapeComponent base;
    /// Radians a second.
    KEEL_PROPERTY(default = 1)
    float speed;
} SpinningComponent;

KEEL_FUNCTION(override = keel_actor_component_tick)
static void spin(SpinningComponent *sail, const KeelFrame *frame) {
    sail->base.rotation += sail->speed * frame->delta;
}
