// What the page's tests add to samples/hello: a field of every kind, and a function.
#pragma once

#include <items.h>
#include <keel/keel.h>

KEEL_ENUM()
typedef enum Metal {
    METAL_IRON,
    METAL_GOLD,
} Metal;

KEEL_ENUM(flags)
typedef enum Finish {
    FINISH_OILED = 1,
    FINISH_ETCHED = 2,
} Finish;

/// Turns metal into things.
KEEL_CLASS()
typedef struct Forge {
    KeelWorldSubsystem base;
    /// In degrees.
    KEEL_PROPERTY(default = 800, min = 0, max = 1500)
    float heat;
    bool is_lit;
    uint64_t serial;
    Metal metal;
    Finish finish;
    KeelString motto;
    KeelText sign;
    KeelGameplayTag guild;
    KeelEntity smith;
    KeelItemDefinition *product;
    KeelObject *neighbour;
    KEEL_SUBCLASS_OF(KeelItemEffect) blessing;
    int32_t moulds[2];
    KEEL_ARRAY(int32_t) batches;
    KEEL_MAP(KeelString, int32_t) stock;
    KeelAny spare;
    KEEL_PROPERTY(readonly, default = 1890)
    int32_t founded;
} Forge;

#include "workshop.gen.h"
