/// Types with every kind of field, for the tests of packets and for their fuzzer.
#pragma once

#include <keel/keel.h>

KEEL_ENUM()
typedef enum Mood {
    MOOD_SAD = -1,
    MOOD_CALM,
    MOOD_GLAD
} Mood;

KEEL_STRUCT()
typedef struct Spot {
    float x, y;
} Spot;

KEEL_STRUCT(tag)
typedef struct Asleep Asleep;

/// Flat, with gaps between the bytes that are sent.
KEEL_STRUCT(fragment)
typedef struct Unit {
    bool awake;
    KEEL_PROPERTY(transient, default = 7)
    int16_t cache;
    double weight;
    Spot path[2];
    KeelEntity target;
    Mood mood;
    uint8_t rank;
} Unit;

KEEL_CLASS()
typedef struct Song {
    KeelAsset base;
} Song;

KEEL_CLASS(abstract)
typedef struct Spell {
    KeelObject base;
    KEEL_PROPERTY(instanced)
    struct Spell *next;
} Spell;

KEEL_CLASS()
typedef struct Flame {
    Spell base;
    KEEL_PROPERTY(default = "spark")
    KeelString word;
} Flame;

KEEL_STRUCT()
typedef struct Tree {
    KEEL_ARRAY(struct Tree) branches;
} Tree;

KEEL_STRUCT()
typedef struct Everything {
    bool flag;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float single;
    double wide;
    Mood mood;
    KEEL_PROPERTY(default = "unset")
    KeelString string;
    KeelName name;
    KeelText text;
    KeelGameplayTag tag;
    KeelEntity entity;
    KeelWeakObject weak;
    Song *song;
    KeelObject *object;
    KEEL_PROPERTY(instanced)
    KEEL_ARRAY(Spell *) spells;
    const KeelType *type;
    KEEL_SUBCLASS_OF(Spell) school;
    int16_t grid[2][3];
    KEEL_ARRAY(uint8_t) bytes;
    KEEL_ARRAY(Unit) units;
    KEEL_SET(KeelName) names;
    KEEL_MAP(KeelString, Spot) places;
    KEEL_ARRAY(KeelAny) extras;
    Tree tree;
    KEEL_MULTICAST(void) changed;
    KEEL_PROPERTY(transient, default = 5)
    int32_t scratch;
} Everything;

KEEL_CLASS()
typedef struct Bard {
    KeelObject base;
    Song *song;
    int32_t verses;
    KeelString dedication;
} Bard;

KEEL_FUNCTION(remote)
void bard_sing(Bard *bard, Song *song, int32_t verses, const char *dedication);

KEEL_FUNCTION()
void bard_forget(Bard *bard);

/// What the tests send.
KeelProtocol test_protocol(void);

/// Gives a heap the song "ballad", and registers the tag "Status.Wet".
Song *add_song(void *root);

/// A seeded value that refers to that song. The caller owns it.
Everything random_everything(void *root, KeelRandom *random);

/// Changes a few of its parts.
void mutate_everything(void *root, Everything *value, KeelRandom *random);

#include "packet_types.gen.h"
