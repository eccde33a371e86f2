#include "bench.h"

/// Both sides count here, so the figures show the order of their turns.
static int turns;

static void take_turn(void) {
    turns++;
}

static double falling_then_rising(void) {
    return turns <= 6 ? 100 - 10 * turns : 1000;
}

static uint64_t zero(void) {
    return 0;
}

static uint64_t wrong_at_last(void) {
    return turns == 10;
}

BENCH_ROW(cheat, .group = "bad", .peer_name = "a cheat", .goal = 1, .operations = 1,
          .keel = {.run = take_turn, .checksum = zero});
BENCH_PEER(cheat, .run = take_turn, .checksum = wrong_at_last);

BENCH_ROW(counted, .group = "good", .peer_name = "a \"twin\"", .goal = 1, .operations = 10,
          .unit = "bytes",
          .keel = {.run = take_turn, .checksum = zero, .figure = falling_then_rising});
BENCH_PEER(counted, .run = take_turn, .checksum = zero, .figure = falling_then_rising);

BENCH_ROW(lonely, .group = "good", .peer_name = "libabsent", .goal = 1, .operations = 1,
          .keel = {.run = take_turn, .checksum = zero});
