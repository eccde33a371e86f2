/// The game that the server and the clients share: ducks swim, and their quacks spread as ripples.
#pragma once

#include <keel/keel.h>

/// Names an entity on every machine, as its handle cannot.
KEEL_STRUCT(fragment)
typedef struct Replicated {
    uint32_t id;
} Replicated;

KEEL_STRUCT(fragment)
typedef struct Position {
    float x, y;
} Position;

KEEL_STRUCT(fragment)
typedef struct Duck {
    KeelString name;
    int32_t quacks;
} Duck;

KEEL_STRUCT(fragment)
typedef struct Ripple {
    float radius;
} Ripple;

/// Only the server has it.
KEEL_STRUCT(fragment)
typedef struct Velocity {
    float x, y;
} Velocity;

/// The replicated fragments of one entity.
KEEL_STRUCT()
typedef struct Replica {
    uint32_t id;
    KEEL_ARRAY(KeelAny) fragments;
} Replica;

KEEL_STRUCT()
typedef struct Snapshot {
    KEEL_ARRAY(Replica) replicas; ///< By id, so that deltas compare like with like.
    bool is_last;
} Snapshot;

/// Goes before each snapshot. Numbers count from 1.
KEEL_STRUCT()
typedef struct SnapshotHeader {
    uint32_t number;
    uint32_t baseline; ///< The snapshot that it is a delta against, or 0.
} SnapshotHeader;

/// How many earlier snapshots each side keeps.
#define HISTORY 32

/// What the server knows of a client. That client's calls run on it, and on no other.
KEEL_CLASS()
typedef struct Player {
    KeelObject base;
    KeelEntity duck;
    uint32_t acknowledged;
    bool is_done;
} Player;

KEEL_FUNCTION(remote)
void player_hatch(Player *player, const char *name);

KEEL_FUNCTION(remote)
void player_swim(Player *player, Velocity velocity);

KEEL_FUNCTION(remote)
void player_quack(Player *player);

KEEL_FUNCTION(remote)
void player_finish(Player *player);

KEEL_FUNCTION(remote)
void player_acknowledge(Player *player, uint32_t snapshot);

/// The fragments that the clients see.
#define REPLICATED_TYPES KEEL_TYPE(Position), KEEL_TYPE(Duck), KEEL_TYPE(Ripple)

/// Copies the world's replicated fragments. The caller owns the result.
Snapshot pond_snapshot(KeelWorld *world);

/// Prints them as JSON, an entity a line.
void pond_print(KeelWorld *world);

#include "pond.gen.h"
