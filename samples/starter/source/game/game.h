#pragma once
#include <keel/keel.h>

KEEL_STRUCT(fragment)
typedef struct Ball {
    /// Metres above the ground.
    KEEL_PROPERTY(min = 0)
    float height;
    /// Metres a second, downwards.
    float speed;
} Ball;

KEEL_STRUCT(tag)
typedef struct Landed Landed;

/// Each world has one. Try `keel run --set Planet.gravity=1.6`.
KEEL_CLASS()
typedef struct Planet {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(default = 9.8, min = 0.1)
    float gravity;
    int32_t dropped, landed;
} Planet;

#include "game.gen.h"
