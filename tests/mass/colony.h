/// A small game whose future depends on every part of a world's state, for snapshots and saves.
#pragma once

#include "support/test.h"

#include <keel/keel.h>

KEEL_CLASS()
typedef struct Crumb {
    KeelObject base;
    int32_t weight;
    struct Crumb *next;
    KEEL_PROPERTY(transient)
    int32_t loads;
} Crumb;

KEEL_STRUCT(fragment)
typedef struct Spot {
    float x, y;
} Spot;

KEEL_STRUCT(fragment)
typedef struct Ant {
    int64_t mood;
    KeelEntity rival;
    KeelString name;
    Crumb *crumb;
    KeelWeakObject scent;
    /// What a `load` observer rebuilds.
    KEEL_PROPERTY(transient, default = -1)
    int64_t rival_mood;
} Ant;

KEEL_STRUCT(fragment)
typedef struct Armour {
    int32_t plates[40];
} Armour;

KEEL_STRUCT(chunk_fragment)
typedef struct Trail {
    int64_t visits;
} Trail;

KEEL_STRUCT(shared_fragment)
typedef struct Nest {
    int64_t food;
} Nest;

KEEL_STRUCT(shared_fragment)
typedef struct Caste {
    KeelName name;
} Caste;

KEEL_STRUCT(tag)
typedef struct Resting Resting;

KEEL_STRUCT()
typedef struct Hatching {
    int32_t count;
} Hatching;

KEEL_CLASS()
typedef struct Colony {
    KeelWorldSubsystem base;
    /// Everything that happens is mixed in, in its order.
    uint64_t history;
    KEEL_MAP(KeelName, int32_t) stores;
    Crumb *pile;
    KeelEntity egg;
    KeelEntityConfig *worker;
    KEEL_MULTICAST(Hatching) hatched;
    KEEL_PROPERTY(transient)
    int32_t added, left, loaded, post_loads;
    KEEL_PROPERTY(ignore)
    KeelQuery *moved;
} Colony;

#include "colony.gen.h"

#define colony_of(world) keel_world_subsystem(world, Colony)

/// A world with no entity, on a heap of its own.
KeelWorld *colony_world(void);

/// Gives an empty world its ants and their processors.
void colony_found(KeelWorld *world, size_t ants);

/// Runs frames, collects garbage now and then, and gives the hash.
uint64_t colony_run(KeelWorld *world, size_t frames);

/// Destroys the world's heap.
void colony_end(KeelWorld *world);
