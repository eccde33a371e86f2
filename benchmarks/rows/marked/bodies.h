/// The entities of the Mass rows: six fragments, 48 bytes in all. The peers use the same structs.
#pragma once

#include "bench.h"

#include <keel/reflect/markers.h>

KEEL_STRUCT(fragment)
typedef struct Position {
    float x, y, z;
} Position;

KEEL_STRUCT(fragment)
typedef struct Velocity {
    float x, y, z;
} Velocity;

KEEL_STRUCT(fragment)
typedef struct Acceleration {
    float x, y, z;
} Acceleration;

KEEL_STRUCT(fragment)
typedef struct Health {
    float value;
} Health;

KEEL_STRUCT(fragment)
typedef struct Age {
    float seconds;
} Age;

KEEL_STRUCT(fragment)
typedef struct Heat {
    float value;
} Heat;

#define FULL_SHIELD 50

/// The fragment that the rows add and remove.
KEEL_STRUCT(fragment)
typedef struct Shield {
    KEEL_PROPERTY(default = FULL_SHIELD)
    float value;
} Shield;

#define FRAME_SECONDS (1.0F / 60)
#define MILLION 1000000

/// The frames in one timed run, for 10,000 entities and for a million.
#define SMALL_FRAMES 1000
#define LARGE_FRAMES 10

#define FRAGMENTED_ARCHETYPES 256

KEEL_INLINE Velocity first_velocity(size_t index) {
    return KEEL_LITERAL(Velocity, (float)(index % 7), (float)(index % 11), (float)(index % 13));
}

// The seven small jobs of a frame, in their order.

KEEL_ALWAYS_INLINE void apply_wind(Acceleration *acceleration, float delta) {
    acceleration->x += 0.5F * delta;
    acceleration->y += 0.5F * delta;
    acceleration->z += 0.5F * delta;
}

KEEL_ALWAYS_INLINE void accelerate(Velocity *velocity, const Acceleration *acceleration,
                                   float delta) {
    velocity->x += acceleration->x * delta;
    velocity->y += acceleration->y * delta;
    velocity->z += acceleration->z * delta;
}

KEEL_ALWAYS_INLINE void apply_drag(Velocity *velocity) {
    velocity->x *= 0.99F;
    velocity->y *= 0.99F;
    velocity->z *= 0.99F;
}

KEEL_ALWAYS_INLINE void advance(Position *position, const Velocity *velocity, float delta) {
    position->x += velocity->x * delta;
    position->y += velocity->y * delta;
    position->z += velocity->z * delta;
}

KEEL_ALWAYS_INLINE void grow_older(Age *age, float delta) {
    age->seconds += delta;
}

KEEL_ALWAYS_INLINE void warm_up(Heat *heat, const Age *age) {
    heat->value = heat->value * 0.9F + age->seconds;
}

KEEL_ALWAYS_INLINE void scorch(Health *health, const Heat *heat, float delta) {
    health->value -= heat->value * delta;
}

/// What an entity adds to a checksum, in which order does not count.
KEEL_INLINE uint64_t bits_of(float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

KEEL_INLINE uint64_t position_bits(const Position *position) {
    return bits_of(position->x) + 3 * bits_of(position->y) + 5 * bits_of(position->z);
}

// The peers are compiled without the header tool.
#ifndef BENCH_PEER_SIDE
#include "bodies.gen.h"
#endif
