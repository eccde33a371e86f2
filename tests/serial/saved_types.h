/// Types with a property of every kind, for the tests of archives and for their fuzzing.
#pragma once

#include <keel/core/gameplay_tag.h>
#include <keel/core/map.h>
#include <keel/core/set.h>
#include <keel/core/text.h>
#include <keel/object/asset.h>

KEEL_ENUM()
typedef enum Mood {
    MOOD_CALM,
    MOOD_ANGRY = -2,
    MOOD_SAD = 7,
} Mood;

KEEL_ENUM(flags)
typedef enum Senses {
    SENSE_SIGHT = 1,
    SENSE_SOUND = 2,
    SENSE_SMELL = 4,
} Senses;

KEEL_STRUCT(fragment)
typedef struct Spot {
    float x, y;
} Spot;

KEEL_STRUCT(tag)
typedef struct Asleep Asleep;

/// It has padding after `kind` and at its end.
KEEL_STRUCT()
typedef struct Padded {
    uint8_t kind;
    double weight;
    KeelEntity owner;
    bool is_lit;
} Padded;

KEEL_CLASS(abstract)
typedef struct Charm {
    KeelObject base;
    KEEL_PROPERTY(default = 3)
    int32_t power;
} Charm;

KEEL_CLASS()
typedef struct Spark {
    Charm base;
    float heat;
} Spark;

KEEL_CLASS()
typedef struct Bundle {
    Charm base;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(Charm *) charms;
} Bundle;

KEEL_CLASS()
typedef struct Relic {
    KeelAsset base;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(Charm *) charms;
} Relic;

KEEL_CLASS()
typedef struct Room {
    KeelObject base;
    KEEL_PROPERTY(default = 10)
    int32_t size;
    struct Room *next, *other;
    KeelWeakObject watched;
    Relic *relic;
    Charm *charm;
    KEEL_PROPERTY(transient)
    int32_t visits;
} Room;

KEEL_STRUCT()
typedef struct Nest {
    KEEL_ARRAY(struct Nest) inner;
} Nest;

KEEL_STRUCT()
typedef struct Ledger {
    bool is_open;
    int8_t tiny;
    int16_t small;
    KEEL_PROPERTY(default = 100)
    int32_t gold;
    int64_t large;
    uint8_t byte;
    uint16_t word;
    uint32_t count;
    uint64_t huge;
    KEEL_ARRAY(float) floats;
    KEEL_ARRAY(double) doubles;
    Mood mood;
    Senses senses;
    Spot spot;
    Padded padded[2];
    int16_t grid[2][3];
    KeelString note;
    KeelName name;
    KeelText title;
    KeelGameplayTag tag;
    KeelEntity entity;
    KEEL_SUBCLASS_OF(Charm) favourite;
    KEEL_ARRAY(KeelString) lines;
    KEEL_SET(KeelName) seen;
    KEEL_MAP(KeelString, Spot) places;
    KEEL_MAP(KeelEntity, int32_t) debts;
    KEEL_ARRAY(KeelAny) extras;
    Nest nest;
    Room *room;
    KEEL_PROPERTY(transient, default = 5)
    int32_t cache;
    KEEL_PROPERTY(ignore)
    void *handle;
} Ledger;

#include "saved_types.gen.h"

/// A ledger in which every saved field but `room` has a value that is hard to keep.
Ledger ledger_sample(void);

/// Two rooms that refer to each other and share a bundle within a bundle.
Room *rooms_sample(void *outer);
