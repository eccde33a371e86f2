#include "move.h"

#include <keel/core/memory.h>

typedef struct Table {
    Position *positions;
    Velocity *velocities;
    size_t count;
} Table;

static Table tables[FRAGMENTED_ARCHETYPES];

/// A game learns its time step at run time.
static volatile float frame_seconds = FRAME_SECONDS;

// From Keel's allocator, so that the arrays get the same alignment and huge pages as the chunks.
static void fill(size_t count) {
    for (size_t i = 0; i < FRAGMENTED_ARCHETYPES; i++) {
        size_t rows = (count - i + FRAGMENTED_ARCHETYPES - 1) / FRAGMENTED_ARCHETYPES;
        tables[i].positions = keel_alloc_array(rows, sizeof(Position), 64);
        tables[i].velocities = keel_alloc_array(rows, sizeof(Velocity), 64);
    }
    for (size_t i = 0; i < count; i++) {
        Table *table = &tables[i % FRAGMENTED_ARCHETYPES];
        table->velocities[table->count++] = first_velocity(i);
    }
}

static void fill_small(void) {
    fill(10000);
}

static void fill_large(void) {
    fill(MILLION);
}

static void move_for(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        float delta = frame_seconds;
        for (size_t i = 0; i < FRAGMENTED_ARCHETYPES; i++) {
            move(tables[i].positions, tables[i].velocities, tables[i].count, delta);
        }
    }
}

static void move_small(void) {
    move_for(SMALL_FRAMES);
}

static void move_large(void) {
    move_for(LARGE_FRAMES);
}

static uint64_t checksum(void) {
    uint64_t sum = 0;
    for (size_t i = 0; i < FRAGMENTED_ARCHETYPES; i++) {
        for (size_t row = 0; row < tables[i].count; row++) {
            sum += position_bits(&tables[i].positions[row]);
        }
    }
    return sum;
}

BENCH_PEER(fragmented_10k, .setup = fill_small, .run = move_small, .checksum = checksum);
BENCH_PEER(fragmented_1m, .setup = fill_large, .run = move_large, .checksum = checksum);
