/// Places and directions on the ground, in pixels of the pictures. y points down.
#pragma once

#include <keel/keel.h>

#include <math.h>

#define FULL_TURN ((float)(2 * KEEL_PI))

KEEL_STRUCT()
typedef struct Vector {
    float x, y;
} Vector;

static inline Vector plus(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y};
}

static inline Vector minus(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y};
}

static inline Vector times(Vector vector, float factor) {
    return (Vector){vector.x * factor, vector.y * factor};
}

static inline float length_of(Vector vector) {
    return sqrtf(vector.x * vector.x + vector.y * vector.y);
}

/// The same direction at another length. Zero stays zero.
static inline Vector resized(Vector vector, float length) {
    return times(vector, length / (length_of(vector) + 1e-6F));
}

/// With Keel's sine and cosine, which are the same on every machine.
static inline Vector turned(Vector vector, float angle) {
    float cosine = (float)keel_math_cos(angle), sine = (float)keel_math_sin(angle);
    return (Vector){vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine};
}

static inline Vector vector_of(KeelPoint point) {
    return (Vector){point.x, point.y};
}

#include "vector.gen.h"
