// Monsters chase the hero, keep out of each other's way, bite, and die.
#include "rules.h"

#include <string.h>

#define CELL_SIZE 12.0F
#define CELLS 128
#define ELBOW_FORCE 22.0F
#define AGILITY 5.0F
#define BITING_DISTANCE 7.0F

/// How many monsters stand in each cell of a grid that repeats. To feel a crowd this way takes two
/// look-ups, however dense it is.
KEEL_CLASS()
typedef struct Crowding {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(ignore)
    uint16_t counts[CELLS * CELLS];
} Crowding;

static size_t cell_at(Vector at) {
    size_t column = (size_t)(int64_t)floorf(at.x / CELL_SIZE) % CELLS;
    return (size_t)(int64_t)floorf(at.y / CELL_SIZE) % CELLS * CELLS + column;
}

KEEL_PROCESSOR(before = count_crowding)
static void forget_crowding(Crowding *crowding) {
    memset(crowding->counts, 0, sizeof crowding->counts);
}

KEEL_PROCESSOR(with = Chaser)
static void count_crowding(const Body *body, Crowding *crowding) {
    crowding->counts[cell_at(body->at)]++;
}

/// Looks both ways along a random line, and leans to the emptier side.
static Vector elbow(const Crowding *crowding, Vector at, KeelRandom *random) {
    Vector side = {keel_random_range(random, -1, 1), 0};
    side.y = keel_random_range(random, -1, 1);
    int excess = crowding->counts[cell_at(minus(at, times(side, CELL_SIZE)))] -
                 crowding->counts[cell_at(plus(at, times(side, CELL_SIZE)))];
    return times(side, ELBOW_FORCE * (float)excess);
}

KEEL_PROCESSOR(phase = during_physics, before = move)
static void chase(Body *body, Chaser *chaser, const Breed *breed, const Hero *hero,
                  const Night *night, const Crowding *crowding, const KeelFrame *frame,
                  KeelRandom *random) {
    float speed = night->fate == FATE_WON ? -3 * breed->speed : breed->speed;
    float crowd = crowding->counts[cell_at(body->at)];
    Vector wish = plus(resized(minus(hero->body.at, body->at), speed / (1 + crowd * crowd / 30)),
                       elbow(crowding, body->at, random));
    Vector change = times(minus(wish, body->velocity), AGILITY * frame->delta);
    body->velocity = plus(body->velocity, change);
    chaser->flash -= frame->delta;
}

KEEL_PROCESSOR(phase = during_physics)
static void move(Body *body, const KeelFrame *frame) {
    body->at = plus(body->at, times(body->velocity, frame->delta));
}

/// Nobody outruns the horde: a monster that is left far behind turns up ahead.
KEEL_PROCESSOR(phase = during_physics, after = move, with = Chaser)
static void close_in(Body *body, const Breed *breed, const Hero *hero, const Night *night,
                     KeelCommands *commands) {
    Vector to_hero = minus(hero->body.at, body->at);
    float distance = length_of(to_hero);
    if (night->fate == FATE_OPEN && distance < BITING_DISTANCE) {
        keel_commands_send(commands, KEEL_NO_ENTITY, Bite, breed->bite);
    } else if (night->fate == FATE_OPEN && distance > 1.1F * night->far) {
        body->at = plus(hero->body.at, resized(to_hero, night->far));
    }
}

KEEL_OBSERVER(event = Hit)
static void take_hit(KeelEntity entity, const Hit *hit, Chaser *chaser, Body *body,
                     const Breed *breed, Hero *hero, KeelCommands *commands) {
    chaser->health -= hit->damage;
    chaser->flash = 0.08F;
    body->velocity = plus(body->velocity, times(hit->push, 1 / breed->weight));
    if (chaser->health <= 0) {
        hero->kills++;
        keel_commands_destroy(commands, entity);
    }
}

KEEL_OBSERVER(add = Chaser)
static void count_arrival(Night *night) {
    night->chasers++;
}

KEEL_OBSERVER(remove = Chaser)
static void count_death(Night *night) {
    night->chasers--;
}
