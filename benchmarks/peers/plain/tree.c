#include "rows/tree.h"

#include <keel/core/memory.h>

typedef enum State {
    WALK,
    GATHER,
    CARRY,
    CRAFT,
    TRADE,
    REST,
    EAT,
    SLEEP,
} State;

typedef struct Villager {
    float hunger, fatigue, goods, distance, pace;
    float left;
    State state;
} Villager;

static const float seconds_in[] = {1, 1.5F, 1, 2, 0.5F, 0.75F, 1, 2};

/// A game learns its time step at run time.
static volatile float frame_seconds = VILLAGE_FRAME_SECONDS;

static Villager *villagers;

KEEL_ALWAYS_INLINE void enter(Villager *villager, State state) {
    villager->state = state;
    villager->left = seconds_in[state];
}

KEEL_ALWAYS_INLINE void travel(Villager *villager, float amount) {
    villager->distance += amount;
    villager->hunger += amount;
}

KEEL_ALWAYS_INLINE void produce(Villager *villager, float amount) {
    villager->goods += amount;
    villager->fatigue += amount;
}

KEEL_ALWAYS_INLINE void consume(Villager *villager, float amount) {
    villager->goods -= amount * 0.25F;
    villager->hunger = villager->hunger > amount ? villager->hunger - amount : 0;
}

KEEL_ALWAYS_INLINE void recover(Villager *villager, float amount) {
    villager->fatigue = villager->fatigue > amount ? villager->fatigue - amount : 0;
}

KEEL_ALWAYS_INLINE void tick(Villager *villager, float delta) {
    float urge = urge_of(villager->hunger, villager->fatigue), step = villager->pace * delta;
    State state = villager->state;
    switch (state) {
    case WALK:
        travel(villager, step);
        break;
    case GATHER:
        produce(villager, step);
        break;
    case CARRY:
        travel(villager, 2 * step);
        break;
    case CRAFT:
        produce(villager, 2 * step);
        break;
    case TRADE:
        consume(villager, step);
        break;
    case REST:
        recover(villager, step);
        break;
    case EAT:
        consume(villager, 8 * step);
        break;
    case SLEEP:
        recover(villager, 8 * step);
        break;
    }
    villager->left -= step;
    if (villager->left <= 0) {
        enter(villager, state == REST || state == SLEEP ? WALK : state + 1);
    } else if (state < EAT && urge > URGE_LIMIT) {
        enter(villager, EAT);
    }
}

static void live(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        float delta = frame_seconds;
        for (size_t i = 0; i < VILLAGERS; i++) {
            tick(&villagers[i], delta);
        }
    }
}

static void populate(void) {
    villagers = KEEL_NEW_ARRAY(Villager, VILLAGERS);
    for (size_t i = 0; i < VILLAGERS; i++) {
        villagers[i].pace = pace_of(i);
        enter(&villagers[i], WALK);
    }
    live(VILLAGE_WARM_UP_FRAMES);
}

static void run(void) {
    live(VILLAGE_FRAMES);
}

static uint64_t checksum(void) {
    uint64_t sum = 0;
    for (const Villager *villager = villagers; villager < villagers + VILLAGERS; villager++) {
        sum +=
            villager_bits(villager->hunger, villager->fatigue, villager->goods, villager->distance);
    }
    return sum;
}

BENCH_PEER(tree_tick, .setup = populate, .run = run, .checksum = checksum);
