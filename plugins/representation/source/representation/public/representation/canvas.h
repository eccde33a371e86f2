/// What is to be drawn in this tick. A game fills the canvas, and a renderer reads it.
///
/// Draw from processors of the phase `present` and from actors' draw functions, on the engine's
/// thread. The canvas is emptied as that phase starts. Nothing in it is saved or hashed.
#pragma once

#include <keel/mass/position.h>
#include <keel/mass/world.h>
#include <representation/look.h>

KEEL_BEGIN_DECLARATIONS

/// Where something stands.
KEEL_STRUCT()
typedef struct KeelTransform {
    KeelPoint position;
    /// Radians from the x axis towards the y axis.
    float rotation;
    KEEL_PROPERTY(default = 1)
    float scale;
} KeelTransform;

/// One entity of a batch.
typedef struct KeelInstance {
    KeelTransform transform;
    KeelColor color;
} KeelInstance;

/// All the entities that show one look.
typedef struct KeelInstanceBatch {
    KeelLook look;
    KEEL_ARRAY(KeelInstance) instances;
} KeelInstanceBatch;

/// A shape of the game's own.
typedef struct KeelFigure {
    KeelShape shape;
    float x, y;          ///< Its middle.
    float width, height; ///< With no height, it is as high as wide.
    float rotation;
    KeelColor color;
    int32_t layer;
    bool on_screen; ///< It is measured in pixels from the top left, and covers the world.
} KeelFigure;

/// Where and how a line of text is drawn.
typedef struct KeelTextStyle {
    float x, y;      ///< In the world, the middle of the text. On the screen, its top left.
    float size;      ///< In pixels, whatever the zoom; 14 by default.
    KeelColor color; ///< Zeroed, it is white.
    bool on_screen;
} KeelTextStyle;

/// A line of text, in UTF-8.
typedef struct KeelCaption {
    KeelTextStyle style;
    KeelString text;
} KeelCaption;

/// A map of coloured squares, behind everything else.
typedef struct KeelTileMap {
    int32_t width, height;
    /// An index into the palette for each tile, row by row. It is borrowed until the tick ends.
    const uint8_t *tiles;
    KeelColor palette[256]; ///< What is left zeroed shows the map below.
    float x, y;             ///< Its top left corner.
    float tile_size;        ///< 1 by default.
    float grain;            ///< How much tiles of one colour differ in brightness, from 0 to 1.
    /// The tiles are amounts, such as heights, which blend from one's middle to the next. Seen
    /// from near by, the palette then draws curves and not squares. It has no grain.
    bool smooth;
} KeelTileMap;

/// A camera, and all that it may see.
KEEL_CLASS()
typedef struct KeelCanvas {
    KeelWorldSubsystem base;
    /// The place in the middle of the picture. x grows to the right, and y downwards.
    KEEL_PROPERTY(transient)
    KeelPoint center;
    /// World units from the picture's top to its bottom. At 0, the renderer fits everything in.
    KEEL_PROPERTY(transient, min = 0)
    float span;
    KEEL_PROPERTY(transient, default = {13, 15, 26, 255})
    KeelColor background;
    /// The picture's size in pixels, which the renderer sets. It is 0 while there is none.
    KEEL_PROPERTY(transient, readonly)
    int32_t width, height;

    KEEL_PROPERTY(ignore)
    KEEL_ARRAY(KeelTileMap) maps;
    KEEL_PROPERTY(ignore)
    KEEL_ARRAY(KeelInstanceBatch) batches;
    KEEL_PROPERTY(ignore)
    KEEL_ARRAY(KeelFigure) figures;
    KEEL_PROPERTY(ignore)
    KEEL_ARRAY(KeelCaption) captions;
    /// Lines for the panel in the corner.
    KEEL_PROPERTY(ignore)
    KeelStrings notes;
    KEEL_PROPERTY(ignore)
    struct KeelTrails *trails;
} KeelCanvas;

/// Draws a shape. Within a layer, figures cover batches and earlier figures.
KEEL_API void keel_canvas_figure(KeelCanvas *canvas, const KeelFigure *figure);

/// Draws a line between two places in the world.
KEEL_API void keel_canvas_line(KeelCanvas *canvas, KeelPoint from, KeelPoint to, float width,
                               KeelColor color, int32_t layer);

/// Draws a line of text, over all the figures of the world or of the screen.
KEEL_API void keel_canvas_text(KeelCanvas *canvas, const KeelTextStyle *style, const char *format,
                               ...) KEEL_PRINTF(3, 4);

/// Adds a line to the panel in the corner.
KEEL_API void keel_canvas_note(KeelCanvas *canvas, const char *format, ...) KEEL_PRINTF(2, 3);

/// Draws a map, over any earlier one. One with no tiles draws nothing.
KEEL_API void keel_canvas_tiles(KeelCanvas *canvas, const KeelTileMap *map);

/// For a renderer, once after each `present`, outside processors: fills `batches`, and has the
/// actors draw themselves. Batches and figures are then in order of layer.
///
/// Entities are put `alpha` of the way from the previous frame to the last; 1 is where they are.
KEEL_API void keel_canvas_gather(KeelCanvas *canvas, float alpha);

KEEL_END_DECLARATIONS

#include <representation/canvas.gen.h>
