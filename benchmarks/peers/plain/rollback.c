#include "rows/entities.h"
#include "rows/saves.h"

#include <string.h>

typedef struct Payload {
    Position positions[ROLLBACK_ENTITIES];
    Velocity velocities[ROLLBACK_ENTITIES];
} Payload;

static Payload *live, *copy;

static void fill(void) {
    live = keel_alloc_array(1, sizeof(Payload), 64);
    copy = keel_alloc_array(1, sizeof(Payload), 64);
    for (size_t i = 0; i < ROLLBACK_ENTITIES; i++) {
        live->velocities[i] = first_velocity(i);
    }
}

static void roll_back(void) {
    for (size_t i = 0; i < ROLLBACKS; i++) {
        memcpy(copy, live, sizeof(Payload));
        live->positions[i].x = 1;
        bench_barrier();
        memcpy(live, copy, sizeof(Payload));
        bench_barrier();
    }
}

static uint64_t sum_of_movers(void) {
    uint64_t sum = 0;
    for (size_t i = 0; i < ROLLBACK_ENTITIES; i++) {
        sum += mover_bits(i, &live->positions[i], &live->velocities[i]);
    }
    return sum;
}

BENCH_PEER(rollback_100k, .setup = fill, .run = roll_back, .checksum = sum_of_movers);
