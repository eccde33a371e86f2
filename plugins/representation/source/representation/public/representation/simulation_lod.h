/// Lets distant entities be simulated less often, or by other processors.
#pragma once

#include <keel/mass/trait.h>
#include <representation/lod.h>

KEEL_BEGIN_DECLARATIONS

/// Whether an entity ticks in this frame. Read it `after = KeelSimulationDetail`.
KEEL_STRUCT(fragment)
typedef struct KeelSimulationLod {
    KeelLodState lod;
    /// Seconds since its last tick if it ticks in this frame, and otherwise 0.
    KEEL_PROPERTY(readonly)
    float delta;
    /// Frames since its last tick.
    KEEL_PROPERTY(readonly)
    uint32_t waited;
} KeelSimulationLod;

/// What a `KeelSimulationLodTrait` has settled.
KEEL_STRUCT(shared_fragment)
typedef struct KeelSimulationLodSettings {
    KeelLodRules lod;
    uint32_t intervals[4];
} KeelSimulationLodSettings;

/// The tag of the high level. Tags change at the end of `pre_physics`.
KEEL_STRUCT(tag)
typedef struct KeelLodHigh KeelLodHigh;

/// The tag of the medium level.
KEEL_STRUCT(tag)
typedef struct KeelLodMedium KeelLodMedium;

/// The tag of the low level.
KEEL_STRUCT(tag)
typedef struct KeelLodLow KeelLodLow;

/// The tag of entities that are off.
KEEL_STRUCT(tag)
typedef struct KeelLodOff KeelLodOff;

/// Gives a config's entities a level of detail for simulation. They need the position fragment.
KEEL_CLASS()
typedef struct KeelSimulationLodTrait {
    KeelTrait base;
    KeelLodRules lod;
    /// Frames from one tick to the next, for high, medium, low and off.
    KEEL_PROPERTY(default = {1, 2, 8, 30}, min = 1)
    uint32_t intervals[4];
    /// Each entity has the tag of its level, and so moves to another chunk when that changes.
    bool tags;
} KeelSimulationLodTrait;

KEEL_END_DECLARATIONS

#include <representation/simulation_lod.gen.h>
