/// The types that the tests read and write.
#pragma once

#include <keel/core/gameplay_tag.h>
#include <keel/core/map.h>
#include <keel/core/set.h>
#include <keel/core/text.h>
#include <keel/object/asset.h>
#include <keel/reflect/any.h>

KEEL_ENUM()
typedef enum Metal {
    METAL_IRON,
    KEEL_PROPERTY(was = METAL_AURUM) METAL_GOLD = 5,
} Metal;

KEEL_ENUM(flags)
typedef enum Senses {
    SENSES_SIGHT = 1,
    SENSES_SMELL = 4,
} Senses;

KEEL_STRUCT(fragment, was = Point)
typedef struct Spot {
    float x, y;
} Spot;

KEEL_STRUCT(fragment)
typedef struct Life {
    KEEL_PROPERTY(default = 100, min = 0, was = points)
    float value;
    KEEL_PROPERTY(default = 1)
    int32_t regrowth;
} Life;

KEEL_STRUCT(tag)
typedef struct Asleep Asleep;

KEEL_STRUCT()
typedef struct Numbers {
    int8_t tiny;
    uint8_t byte;
    int32_t plain;
    int64_t large;
    uint64_t huge;
    float single;
    double precise;
} Numbers;

KEEL_CLASS(abstract)
typedef struct Spell {
    KeelObject base;
    KEEL_PROPERTY(default = 1)
    int32_t cost;
} Spell;

KEEL_CLASS()
typedef struct Mend {
    Spell base;
    int32_t amount;
} Mend;

KEEL_CLASS()
typedef struct Combo {
    Spell base;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(Spell *) steps;
} Combo;

/// Its check refuses a `Life` with a negative regrowth, and a size of 13.
KEEL_CLASS()
typedef struct Creature {
    KeelAsset base;
    KeelString title;
    KEEL_PROPERTY(default = 1, min = 1)
    int32_t size;
    Spot home;
    KEEL_ARRAY(KeelGameplayTag) tags;
    struct Creature *prey;
    KEEL_PROPERTY(instanced)
    Spell *spell;
    KEEL_PROPERTY(meta.merge = type)
    KEEL_ARRAY(KeelAny) parts;
    KEEL_PROPERTY(instanced, meta.merge = type)
    KEEL_ARRAY(Spell *) talents;
} Creature;

KEEL_STRUCT()
typedef struct Herd {
    Creature *creature;
    KEEL_PROPERTY(meta.merge = type, meta.base = creature.parts)
    KEEL_ARRAY(KeelAny) parts;
} Herd;

KEEL_CLASS()
typedef struct Dragon {
    Creature base;
    KEEL_PROPERTY(default = 2)
    int32_t wings;
    Herd escort;
} Dragon;

KEEL_CLASS()
typedef struct KeelTestValley {
    KeelAsset base;
    KEEL_ARRAY(Herd) herds;
    Dragon *ruler;
} KeelTestValley;

KEEL_CLASS()
typedef struct KeelTestCave {
    KeelAsset base;
} KeelTestCave;

/// It hides the short name of `KeelTestCave`.
KEEL_STRUCT()
typedef struct TestCave {
    int32_t depth;
} TestCave;

KEEL_CLASS()
typedef struct Weather {
    KeelObject base;
    KEEL_PROPERTY(default = 25, min = 0)
    float wind;
    KEEL_PROPERTY(transient)
    KeelString report;
    Metal metal;
    Spot corners[2];
    Creature *mascot;
    Herd herd;
    KEEL_PROPERTY(instanced)
    Spell *spell;
} Weather;

KEEL_CLASS()
typedef struct Storm {
    Weather base;
} Storm;

KEEL_STRUCT()
typedef struct Everything {
    bool flag;
    Numbers numbers;
    KeelString string;
    KeelName name;
    KeelText text;
    KeelGameplayTag tag;
    KeelEntity entity;
    KeelWeakObject weak;
    Metal metal;
    Senses senses;
    KEEL_PROPERTY(max = 9)
    int16_t grid[2][2];
    KEEL_ARRAY(Life) lives;
    KEEL_SET(KeelName) names;
    KEEL_MAP(KeelString, int32_t) by_string;
    KEEL_MAP(int32_t, KeelString) by_number;
    KEEL_MAP(Metal, Life) by_metal;
    KEEL_MAP(Spot, bool) by_spot;
    KEEL_ARRAY(KeelAny) anything;
    const KeelType *any_type;
    KEEL_SUBCLASS_OF(Spell) spell_class;
    KEEL_PROPERTY(instanced)
    Spell *spell;
    Spell *borrowed;
    KEEL_PROPERTY(transient)
    int32_t scratch;
} Everything;

#include "types.gen.h"
