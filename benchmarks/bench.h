/// What a benchmark includes. A row measures Keel and a peer at the same work.
///
/// Put Keel's side in a file in `rows/`, and the peer's in `peers/<library>/`, where it is compiled
/// with -O3 and AVX2 and left out if the library is missing. Both may be C or C++, and the build
/// finds them by itself. When the peer is Keel too, both sides go in the one file in `rows/`.
/// Files with markers go in `rows/marked/`, which the header tool reads as one module.
///
///     BENCH_ROW(move_10k, .group = "spine", .peer_name = "plain arrays", .goal = 0.9,
///               .operations = 10000, .keel = {.setup = spawn, .run = move, .checksum = sum});
///
///     BENCH_PEER(move_10k, .setup = fill, .run = move, .checksum = sum);
///
/// Each row runs in a process of its own, so a side keeps its state in statics and frees nothing.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// One contestant. The two take turns, and each makes the same number of runs.
typedef struct BenchSide {
    void (*setup)(void);        ///< Optional. Called once, untimed.
    void (*prepare)(void);      ///< Optional. Called before each run, untimed.
    void (*run)(void);          ///< The timed work. Make it last a millisecond or more.
    uint64_t (*checksum)(void); ///< Called after each run, untimed. The sides must agree.
    double (*figure)(void);     ///< Optional. The result of the last run, if that is not its time.
} BenchSide;

/// A line of the table.
typedef struct BenchRow {
    const char *name, *group, *peer_name;
    double goal;       ///< The ratio to reach: the peer's figure divided by Keel's.
    double operations; ///< How many one run makes. Its time or figure is divided by this.
    const char *unit;  ///< Null means "ns".
    bool once;         ///< One run for each side: a figure of memory, which later runs would reuse.
    BenchSide keel;
} BenchRow;

/// Defines a row from the fields of `BenchRow`.
#define BENCH_ROW(row, ...)                                                                        \
    static const BenchRow bench_row_##row = {.name = #row, __VA_ARGS__};                           \
    __attribute__((constructor)) static void bench_add_row_##row(void) {                           \
        bench_add_row(&bench_row_##row);                                                           \
    }                                                                                              \
    struct BenchRow

/// Defines the peer of a row from the fields of `BenchSide`.
#define BENCH_PEER(row, ...)                                                                       \
    static const BenchSide bench_peer_##row = {__VA_ARGS__};                                       \
    __attribute__((constructor)) static void bench_add_peer_##row(void) {                          \
        bench_add_peer(#row, &bench_peer_##row);                                                   \
    }                                                                                              \
    struct BenchSide

/// What `BENCH_ROW` calls before `main`.
void bench_add_row(const BenchRow *row);

/// What `BENCH_PEER` calls before `main`.
void bench_add_peer(const char *row_name, const BenchSide *peer);

/// The bytes of this process that are in memory.
double bench_resident_bytes(void);

/// The most that `bench_resident_bytes` has been.
double bench_peak_resident_bytes(void);

/// A `prepare` for a row of memory: has Keel give back what is free, and notes what is resident.
void bench_note_resident(void);

/// The `figure` that goes with it: how many more bytes are resident now.
double bench_resident_growth(void);

/// Makes the compiler assume that all memory is read and changed here, so that it cannot merge or
/// drop the repeats of a loop.
KEEL_ALWAYS_INLINE void bench_barrier(void) {
    __asm__ volatile("" ::: "memory");
}

KEEL_END_DECLARATIONS
