#include "move.h"

#include <keel/core/memory.h>

typedef struct Arrays {
    Position *restrict positions;
    Velocity *restrict velocities;
    Acceleration *restrict accelerations;
    Health *restrict healths;
    Age *restrict ages;
    Heat *restrict heats;
    size_t count;
} Arrays;

static Arrays arrays;

/// A game learns its time step at run time.
static volatile float frame_seconds = FRAME_SECONDS;

// From Keel's allocator, so that the arrays get the same alignment and huge pages as the chunks.
#define NEW_COLUMN(T, count) ((T *)keel_alloc_array(count, sizeof(T), 64))

static void fill(size_t count) {
    arrays = (Arrays){NEW_COLUMN(Position, count),
                      NEW_COLUMN(Velocity, count),
                      NEW_COLUMN(Acceleration, count),
                      NEW_COLUMN(Health, count),
                      NEW_COLUMN(Age, count),
                      NEW_COLUMN(Heat, count),
                      count};
    for (size_t i = 0; i < count; i++) {
        arrays.velocities[i] = first_velocity(i);
    }
}

static void fill_small(void) {
    fill(10000);
}

static void fill_large(void) {
    fill(MILLION);
}

static void move_for(int frames) {
    for (int i = 0; i < frames; i++) {
        move(arrays.positions, arrays.velocities, arrays.count, frame_seconds);
    }
}

static void move_small(void) {
    move_for(SMALL_FRAMES);
}

static void move_large(void) {
    move_for(LARGE_FRAMES);
}

static KEEL_NO_INLINE void run_frame(Arrays all, float delta) {
    for (size_t i = 0; i < all.count; i++) {
        apply_wind(&all.accelerations[i], delta);
    }
    for (size_t i = 0; i < all.count; i++) {
        accelerate(&all.velocities[i], &all.accelerations[i], delta);
    }
    for (size_t i = 0; i < all.count; i++) {
        apply_drag(&all.velocities[i]);
    }
    move(all.positions, all.velocities, all.count, delta);
    for (size_t i = 0; i < all.count; i++) {
        grow_older(&all.ages[i], delta);
    }
    for (size_t i = 0; i < all.count; i++) {
        warm_up(&all.heats[i], &all.ages[i]);
    }
    for (size_t i = 0; i < all.count; i++) {
        scorch(&all.healths[i], &all.heats[i], delta);
    }
}

static void run_frames(void) {
    for (int i = 0; i < LARGE_FRAMES; i++) {
        run_frame(arrays, frame_seconds);
    }
}

static uint64_t checksum(void) {
    uint64_t sum = 0;
    for (size_t i = 0; i < arrays.count; i++) {
        sum += position_bits(&arrays.positions[i]) + bits_of(arrays.healths[i].value);
    }
    return sum;
}

BENCH_PEER(move_10k, .setup = fill_small, .run = move_small, .checksum = checksum);
BENCH_PEER(move_1m, .setup = fill_large, .run = move_large, .checksum = checksum);
BENCH_PEER(frame_1m, .setup = fill_large, .run = run_frames, .checksum = checksum);
