/// Level of detail: how near an entity is to the nearest viewpoint, in four steps.
#pragma once

#include <keel/mass/position.h>

KEEL_BEGIN_DECLARATIONS

/// A level of detail. It indexes the arrays of settings.
KEEL_ENUM()
typedef enum KeelLod {
    KEEL_LOD_HIGH,
    KEEL_LOD_MEDIUM,
    KEEL_LOD_LOW,
    KEEL_LOD_OFF,
} KeelLod;

/// Makes its entity a viewer. It is saved like any fragment, so detail needs no window.
KEEL_STRUCT(fragment)
typedef struct KeelViewpoint {
    /// Where it is. If the entity has a position and follows no camera, this is added to that.
    KeelPoint position;
    /// The rectangle that it sees, around itself. A side of 0 has no end.
    KEEL_PROPERTY(min = 0)
    float width, height;
    /// In `input`, it takes the canvas's view, from a height (`z`) of half the span. The simulation
    /// then depends on where the window looks.
    bool follows_camera;
} KeelViewpoint;

/// How distances become levels. Each array is for high, medium and low.
KEEL_STRUCT()
typedef struct KeelLodRules {
    /// An entity has the first level whose distance it is within; otherwise it is off.
    KEEL_PROPERTY(default = {25, 100, 1e9F}, min = 0)
    float distances[3];
    /// The same for an entity that no viewpoint sees. A negative one stands for that of
    /// `distances`.
    KEEL_PROPERTY(default = {-1, -1, -1})
    float unseen_distances[3];
    /// An entity keeps its level, and stays seen, for this many percent beyond the limit.
    KEEL_PROPERTY(default = 10, min = 0, max = 1000)
    float hysteresis;
    /// The most entities with these settings at each level; 0 for any. The farthest drop a level.
    uint32_t max_counts[3];
} KeelLodRules;

/// Where an entity stands under some rules.
KEEL_STRUCT()
typedef struct KeelLodState {
    KEEL_PROPERTY(default = KEEL_LOD_OFF, readonly)
    KeelLod level;
    /// It is inside some viewpoint's rectangle.
    KEEL_PROPERTY(readonly)
    bool seen;
} KeelLodState;

KEEL_END_DECLARATIONS

#include <representation/lod.gen.h>
