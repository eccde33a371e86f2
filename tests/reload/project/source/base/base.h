// The tests build this project in several versions. The second changes nearly every type; each
// later one is the first with one fault.
#pragma once
#include <keel/keel.h>

#ifndef VERSION
#define VERSION 1
#endif

#if VERSION == 2
KEEL_STRUCT(fragment)
typedef struct Health {
    KEEL_PROPERTY(default = 200)
    double value;
    KEEL_PROPERTY(default = 7)
    int32_t armour;
    KeelString motto;
    int32_t wounds;
    double padding[8];
} Health;
#else
KEEL_STRUCT(fragment)
typedef struct Health {
    KEEL_PROPERTY(default = 100)
    float value;
#if VERSION == 3
    uint8_t wounds;
#else
    int32_t wounds;
#endif
    KeelString motto;
} Health;
#endif

KEEL_API int32_t base_version(void);

#include "base.gen.h"
