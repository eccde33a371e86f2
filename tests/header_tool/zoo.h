#pragma once

#include <keel/keel.h>

// As if from a library's header.
typedef struct Vector2 {
    float x, y;
    void *user_data;
} Vector2;
typedef enum {
    WRAP_CLAMP,
    WRAP_REPEAT = 7
} Wrap;

KEEL_REFLECT(Vector2, fragment, ignore = user_data)
KEEL_REFLECT(Wrap)

/// What an animal eats.
KEEL_ENUM(flags, was = Food, was = Menu)
typedef enum Diet {
    DIET_MEAT = 1, ///< Fresh.
    /// Green.
    KEEL_PROPERTY(was = DIET_GRASS) DIET_PLANTS = 1 << 4,
    DIET_FISH = 32,
} Diet;

/// A creature.
///
///     It may be "tame".
KEEL_CLASS(abstract, meta.category = Wild life, meta.ui.icon = "paw, \"left\"")
typedef struct Animal {
    KeelObject base;
    KEEL_PROPERTY(default = 4, min = 0, max = 2 * 50)
    int legs;
    KEEL_PROPERTY(default = "nobody")
    KeelString name;
} Animal;

KEEL_CLASS(default.legs = 2, default.name = "Polly")
typedef struct Bird {
    Animal base;
} Bird;

KEEL_CLASS()
typedef struct Parrot {
    Bird base;
} Parrot;

typedef KEEL_ARRAY(Vector2) Trail;

KEEL_STRUCT()
typedef struct Everything {
    bool flag;
    signed char tiny;
    unsigned short small;
    int plain;
    long long large;
    size_t size;
    double real;
    Diet diet;
    Vector2 place;
    float matrix[2][3];
    KeelString string;
    KeelName name;
    KeelText text;
    KeelGameplayTag tag;
    KeelGameplayTags tags;
    KeelEntity entity;
    KeelWeakObject weak;
    KeelAny any;
    const Animal *pet;
    Animal *pair[2];
    const KeelType *type;
    KEEL_SUBCLASS_OF(Bird) species;
    Trail trail;
    KEEL_ARRAY(KEEL_ARRAY(int)) rows;
    KEEL_ARRAY(struct Everything) children;
    KEEL_SET(KeelName) seen;
    KEEL_MAP(KeelString, Trail) trails;
    KEEL_PROPERTY(ignore)
    union {
        int whole;
        float part;
    } either;
} Everything;

#define FULL_CAGE 12

KEEL_STRUCT(shared_fragment)
struct Cage {
    /// Stays text: "); } */ /* \n %s %n $(x) ??) é 鳥
    KEEL_PROPERTY(default = 0.1, readonly, /* , hidden */ was = breadth)
    float width;
    KEEL_PROPERTY(default = FULL_CAGE, transient, hidden)
    uint8_t perches, bowls; ///< How many.
    KEEL_PROPERTY(default = DIET_MEAT | DIET_FISH)
    Diet diet;
    KEEL_PROPERTY(default = {.x = 1.5, .y = -2})
    Vector2 door;
    KEEL_PROPERTY(default = {1, 2, 3}, max = 9)
    int16_t locks[3];
    KEEL_PROPERTY(default = "a, b) \"c\" "
                            "// KEEL_STRUCT()")
    KeelName label;

    /// Not this one: a blank line follows.

    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(Animal *) animals;
};

// KEEL_STRUCT()
typedef struct Unmarked {
    int value;
} Unmarked;

#if 0
KEEL_STRUCT(nonsense)
#endif

KEEL_FUNCTION(virtual)
KeelString animal_speak(const Animal *animal, const char *listener, int times);

KEEL_FUNCTION(virtual, hidden)
Vector2 animal_nest(Animal *animal);

KEEL_FUNCTION(override = animal_speak)
KeelString bird_speak(const Bird *bird, const char *listener, int times);

/// Adds up a trail.
KEEL_FUNCTION(remote)
double trail_sum(Trail trail, const Vector2 *scale, int *visited, const Unmarked *extra);

#include "zoo.gen.h"
