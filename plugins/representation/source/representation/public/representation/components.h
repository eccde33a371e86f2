/// Components that draw, so that content alone can give an actor its detail.
#pragma once

#include <representation/actor.h>

KEEL_BEGIN_DECLARATIONS

/// A shape that moves, turns and scales with its actor.
KEEL_CLASS()
typedef struct KeelShapeComponent {
    KeelActorComponent base;
    KeelShape shape;
    /// Its middle, from the actor's.
    float x, y;
    KEEL_PROPERTY(default = 1, min = 0)
    float width;
    /// At 0, it is as high as wide.
    KEEL_PROPERTY(min = 0)
    float height;
    float rotation;
    KEEL_PROPERTY(default = {255, 255, 255, 255})
    KeelColor color;
    /// It has the actor's tint in place of `color`.
    bool tinted;
    int32_t layer;
} KeelShapeComponent;

/// A line of text that follows its actor and stays upright.
KEEL_CLASS()
typedef struct KeelLabelComponent {
    KeelActorComponent base;
    KeelString text;
    /// Its middle, from the actor's.
    float x, y;
    /// In pixels.
    KEEL_PROPERTY(default = 12, min = 1)
    float size;
    KEEL_PROPERTY(default = {255, 255, 255, 255})
    KeelColor color;
} KeelLabelComponent;

KEEL_END_DECLARATIONS

#include <representation/components.gen.h>
